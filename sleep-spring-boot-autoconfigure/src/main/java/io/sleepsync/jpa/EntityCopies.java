package io.sleepsync.jpa;

import io.sleepsync.follow.Copy;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import jakarta.persistence.metamodel.EntityType;
import java.util.List;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.generator.internal.TenantIdGeneration;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.property.access.internal.PropertyAccessStrategyBackRefImpl;

/** Makes replication targets of the app's entities. */
public final class EntityCopies {

    private final SessionFactoryImplementor factory;
    private final DocumentBinder binder;
    private final Database database;

    public EntityCopies(DocumentBinder binder, Database database) {
        this.factory = binder.factory();
        this.binder = binder;
        this.database = database;
    }

    /** The entity of this name, in any case, or of this class name. Throws if there is none. */
    public Class<?> find(String name) {
        List<EntityType<?>> entities = List.copyOf(factory.getMetamodel().getEntities());
        return entities.stream()
                .filter(entity -> entity.getName().equalsIgnoreCase(name)
                        || entity.getJavaType().getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("It is neither an http(s) URL nor one of the entities "
                        + entities.stream().map(EntityType::getName).sorted().toList() + "."))
                .getJavaType();
    }

    /** Throws {@link IllegalArgumentException} if the entity cannot be such a target. */
    public Copy of(Class<?> entity, List<Feed> ownFeeds, boolean keepNewer) {
        EntityPersister persister = factory.getMappingMetamodel().getEntityDescriptor(entity);
        persister.forEachAttributeMapping(attribute -> {
            if (attribute.getGenerator() instanceof TenantIdGeneration) {
                throw new IllegalArgumentException("An entity with a @TenantId cannot be a target.");
            }
            if (attribute.getPropertyAccess().getPropertyAccessStrategy() instanceof PropertyAccessStrategyBackRefImpl
                    && attribute.getSelectable(0).isInsertable()) {
                throw new IllegalArgumentException("Its rows can only be inserted through a @OneToMany whose join"
                        + " column is not nullable. Let a @ManyToOne in this entity write that column.");
            }
        });
        for (Attribute attribute : Attribute.of(persister)) {
            if (attribute.mapping() instanceof EntityAssociationMapping association
                    && !attribute.isInverse()
                    && !association.isReferenceToPrimaryKey()) {
                throw new IllegalArgumentException("Documents give " + attribute.name()
                        + " as an id, but it joins on another column. Map it by the primary key.");
            }
        }
        if (keepNewer && !persister.isVersioned()) {
            throw new IllegalArgumentException("keep-newer compares versions, but the entity has no @Version.");
        }
        return new EntityCopy(persister, binder, new OwnLogs(database, ownFeeds), keepNewer);
    }
}
