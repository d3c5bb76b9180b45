package io.sleepsync.jpa;

import io.sleepsync.store.Database;
import io.sleepsync.store.SetupException;
import java.util.List;
import org.hibernate.context.spi.CurrentTenantIdentifierResolver;
import org.hibernate.engine.spi.FilterDefinition;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.resource.transaction.spi.TransactionCoordinatorBuilder;

/** Refuses set-ups in which a feed would mix what the app keeps apart, or miss what it writes. */
final class TenancyCheck {

    private TenancyCheck() {}

    /** Needs no connection, so it can run before any table of ours is created. */
    static void checkFactory(Sessions sessions, String entities) {
        if (sessions.factory.getSessionFactoryOptions().isMultiTenancyEnabled()) {
            throw new SetupException(
                    "The feed of " + entities
                            + " cannot keep tenants apart, because each has its own schema or database.",
                    "Keep the tenants in shared tables with a @TenantId attribute, or remove @Syncable.");
        }
        if (sessions.factory
                .getServiceRegistry()
                .requireService(TransactionCoordinatorBuilder.class)
                .isJta()) {
            throw new SetupException(
                    "The feed of " + entities + " would miss changes, because JTA commits out of its sight.",
                    "Use a JpaTransactionManager for this persistence unit, or remove @Syncable.");
        }
        CurrentTenantIdentifierResolver<Object> resolver = sessions.factory.getCurrentTenantIdentifierResolver();
        try {
            if (resolver != null) {
                resolver.resolveCurrentTenantIdentifier();
            }
        } catch (RuntimeException e) {
            throw new SetupException(
                    "The rows of " + entities + " cannot be read in the background, because the app's"
                            + " CurrentTenantIdentifierResolver throws outside a request.",
                    "Have resolveCurrentTenantIdentifier() return null when there is no tenant.",
                    e);
        }
    }

    /** Hibernate does not filter a collection by tenant, so that of a shared row holds the rows of all tenants. */
    static void checkAssociations(Node root) {
        root.tree()
                .filter(node -> !Partitioner.hasTenant(node.type))
                .flatMap(node -> node.used.keySet().stream())
                .forEach(attribute -> {
                    EntityMappingType target = attribute.target();
                    if (target != null && Partitioner.hasTenant(target)) {
                        String owner = attribute
                                .owner()
                                .getJavaType()
                                .getJavaTypeClass()
                                .getSimpleName();
                        throw new SetupException(
                                "The document of " + root.javaType().getSimpleName() + " would mix tenants: it shows "
                                        + owner + "." + attribute.name() + ", whose rows have a @TenantId, though "
                                        + owner + " has none.",
                                "Leave " + attribute.name() + " out of the document and of embeds, or give " + owner
                                        + " a @TenantId too.");
                    }
                });
    }

    static void checkFilters(Sessions sessions, Database database, Node root) {
        List<String> filters = sessions.factory.getAutoEnabledFilters().stream()
                .map(FilterDefinition::getFilterName)
                .filter(name -> !name.equals(Sessions.TENANT_FILTER))
                .toList();
        if (!filters.isEmpty()
                && database.read(sql -> sessions.with(
                        sql.connection(), session -> isFiltered(root, session.unwrap(SessionImplementor.class))))) {
            throw new SetupException(
                    "The feed of " + root.javaType().getSimpleName()
                            + " is the same for every reader, so it cannot follow" + " an auto-enabled @Filter (one of "
                            + filters + ").",
                    "Use @TenantId or @SQLRestriction instead; or drop autoEnabled and partition the feed, as in"
                            + " @Syncable(path = \"/tenants/{tenant}/…\").");
        }
    }

    private static boolean isFiltered(Node root, SessionImplementor session) {
        var influencers = session.getLoadQueryInfluencers();
        return root.tree()
                .anyMatch(node -> node.type.getEntityPersister().isAffectedByEnabledFilters(influencers, false)
                        || node.used.keySet().stream()
                                .map(Attribute::plural)
                                .anyMatch(plural -> plural != null
                                        && plural.getCollectionDescriptor()
                                                .isAffectedByEnabledFilters(influencers, false)));
    }
}
