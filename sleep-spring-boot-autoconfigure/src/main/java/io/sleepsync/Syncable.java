package io.sleepsync;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives an entity a changes feed at {@code <path>/_changes}, and a {@link ChangeFeed} bean. The feed of an entity
 * includes the rows of its subclasses.
 */
@Documented
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface Syncable {

    /**
     * Where the feed is served. A path variable names an attribute and partitions the feed by it, as in
     * {@code /users/{owner}/notes}. The default is the kebab-case plural of the entity name, or the app's one route
     * that ends in it.
     */
    String path() default "";

    /**
     * Who may read the feed: a Spring Security expression as in {@code @PreAuthorize}, which can use the path
     * variables. Required when the app has Spring Security; {@code "permitAll"} opens the feed.
     */
    String access() default "";

    /**
     * What clients see of a row: the entity class itself, or a record whose components name its attributes. Without
     * this or a {@link DocumentMapper}, the feed carries the entity only if the app already serves it under the same
     * path, and otherwise only ids and tombstones.
     */
    Class<?> document() default void.class;

    /**
     * The associations that a {@link DocumentMapper} or a getter reads, such as {@code {"pets", "pets.visits"}}. They
     * are loaded in batches, and a change of one republishes the document.
     */
    String[] embeds() default {};

    /** Whether to keep every operation, and serve it under {@code _changes?history=true}. */
    boolean history() default false;

    /**
     * Whether the starter serves the feed over HTTP. Switch it off to read the feed only in Java, or to serve it from
     * a controller of the app with {@link ChangeFeed#serve()}.
     */
    boolean routes() default true;
}
