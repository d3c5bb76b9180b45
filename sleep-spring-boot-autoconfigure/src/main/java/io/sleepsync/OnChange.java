package io.sleepsync;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Hands a local feed's changes to a bean method: durably, in order, in batches, and on one instance at a time.
 *
 * <pre>{@code
 * @OnChange
 * void index(List<Change<Dog>> changes) { ... }
 * }</pre>
 *
 * <p>A new method starts with every existing row. If it throws, it is called again after a pause, and later changes
 * wait. A change can arrive twice, except that a {@code @Transactional} method commits together with its checkpoint.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface OnChange {

    /** The entity whose feed to follow, if the changes' type is its record or DTO and not the entity itself. */
    Class<?> entity() default void.class;

    /** Names the checkpoint; by default {@code beanName.methodName}. Under a new name the method starts over. */
    String name() default "";

    /** The method is called when this many changes wait. It gets all that wait, up to 1,000 at a time. */
    int batchSize() default 1;

    /** Or when any change has waited this long: {@code 500ms}, {@code 30m} or a {@code ${property}}. */
    String interval() default "10s";
}
