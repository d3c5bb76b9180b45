package io.sleepsync.jpa;

import io.sleepsync.publish.DocumentSource;
import io.sleepsync.store.Feed;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;

/** The rows of one {@code @Syncable} entity, as the publisher and the scan need them. */
final class EntitySource implements DocumentSource {

    private static final Log log = LogFactory.getLog(EntitySource.class);

    /** A row that more documents than this embed is answered with a scan. */
    private static final int MAX_EMBEDDING = 20_000;

    final Node root;

    private final Feed feed;
    private final Sessions sessions;
    private final DocumentShape shape;
    private final Partitioner partitioner;
    private final @Nullable MapperTransaction mapperTransaction;
    private final boolean hasAssociations;
    private volatile boolean toldOfUndeclared;

    EntitySource(
            Feed feed,
            Node root,
            Sessions sessions,
            DocumentShape shape,
            Partitioner partitioner,
            @Nullable MapperTransaction mapperTransaction) {
        this.feed = feed;
        this.root = root;
        this.sessions = sessions;
        this.shape = shape;
        this.partitioner = partitioner;
        this.mapperTransaction = mapperTransaction;
        this.hasAssociations = root.attributes.stream().anyMatch(attribute -> attribute.target() != null);
    }

    @Override
    public Feed feed() {
        return feed;
    }

    @Override
    public boolean hidesRows() {
        return mapperTransaction != null || feed.partitioning().isSplit();
    }

    @Override
    public @Nullable String normalize(String id) {
        try {
            return root.ids.format(root.ids.parse(id));
        } catch (RuntimeException e) {
            return null;
        }
    }

    @Override
    public Map<String, Document> load(Connection connection, Collection<String> ids) {
        List<Object> parsed = parse(root, ids);
        Connection used = mapperTransaction == null ? connection : MapperTransaction.lend(connection);
        Function<Session, Map<String, Document>> loadAll = session -> load(session, used, parsed);
        if (!partitioner.hasTenant()) {
            return sessions.asTenant(used, null, loadAll);
        }
        if (!hasAssociations && mapperTransaction == null) {
            return sessions.with(used, loadAll);
        }
        // A session each, so that what a getter or mapper loads, or finds already loaded, is its tenant's alone.
        Map<String, Document> documents = new HashMap<>();
        idsByTenant(used, parsed)
                .forEach((tenant, own) ->
                        documents.putAll(sessions.asTenant(used, tenant, session -> load(session, used, own))));
        return documents;
    }

    private Map<Object, List<Object>> idsByTenant(Connection connection, List<Object> ids) {
        Map<Object, List<Object>> byTenant = new HashMap<>();
        for (Object entity : sessions.with(connection, session -> new EntityLoader(session).rows(root, ids))) {
            Object tenant = partitioner.tenantOf(entity);
            if (tenant != null) {
                byTenant.computeIfAbsent(tenant, first -> new ArrayList<>()).add(Entities.idOf(root.type, entity));
            }
        }
        return byTenant;
    }

    private Map<String, Document> load(Session session, Connection connection, List<Object> ids) {
        List<Object> entities = new EntityLoader(session).load(root, ids);
        UndeclaredReads reads = hasAssociations && !toldOfUndeclared ? new UndeclaredReads(root, entities) : null;
        Map<String, Document> documents = mapperTransaction == null
                ? build(entities)
                : mapperTransaction.run(session, connection, () -> build(entities));
        if (reads != null) {
            tellOfUndeclared(reads.paths(entities));
        }
        return documents;
    }

    private Map<String, Document> build(List<Object> entities) {
        Map<String, Document> documents = new HashMap<>(entities.size() * 2);
        for (Object entity : entities) {
            String partition = partitioner.partitionOf(entity);
            if (partition == null) {
                continue;
            }
            String id = root.ids.format(Entities.idOf(root.type, entity));
            try {
                byte[] content = shape.contentOf(entity);
                if (content != null) {
                    documents.put(id, new Document(partition, content));
                }
            } catch (RuntimeException | StackOverflowError | AssertionError | LinkageError e) {
                throw new DocumentException(e);
            }
        }
        return documents;
    }

    private void tellOfUndeclared(Set<String> paths) {
        if (!paths.isEmpty()) {
            toldOfUndeclared = true;
            log.warn("The document of " + feed.name() + " reads associations that are not declared, so their changes"
                    + " reach the feed only by the periodic scan. Add to its @Syncable: embeds = "
                    + paths.stream().collect(Collectors.joining("\", \"", "{\"", "\"}")));
        }
    }

    @Override
    public List<String> idsAfter(Connection connection, @Nullable String id, int limit) {
        return sessions.with(connection, session -> IdPages.after(session, root.type, id, limit));
    }

    @Override
    public long countRows(Connection connection) {
        return sessions.with(
                connection,
                session -> session.createSelectionQuery("select count(*)" + EntityQueries.from(root.type), Long.class)
                        .getSingleResult());
    }

    @Override
    public Set<String> existing(Connection connection, Collection<String> ids) {
        // An id that no longer parses is from before the entity's id changed its type.
        List<String> valid = ids.stream().filter(id -> normalize(id) != null).toList();
        return sessions.with(
                connection,
                session -> new HashSet<>(format(
                        EntityQueries.byIds(session, selectIds(), "e", root.type, parse(root, valid), query -> {}))));
    }

    @Override
    public @Nullable List<String> embedding(Connection connection, String path, Collection<String> ids) {
        Node node = root.tree()
                .filter(candidate -> candidate.path().equals(path))
                .findFirst()
                .orElse(null);
        if (node == null) {
            return null;
        }
        List<Object> parsed;
        try {
            parsed = parse(node, ids);
        } catch (RuntimeException e) {
            return null;
        }
        StringBuilder select = new StringBuilder("select distinct id(e)" + EntityQueries.from(root.type));
        String alias = "e";
        for (Attribute step : node.route) {
            select.append(" join ").append(alias).append('.').append(step.name());
            alias += "x";
            select.append(' ').append(alias);
        }
        String last = alias;
        List<Object> found = sessions.with(
                connection,
                session -> EntityQueries.byIds(
                        session,
                        select.toString(),
                        last,
                        node.type,
                        parsed,
                        query -> query.setMaxResults(MAX_EMBEDDING)));
        return found.size() < MAX_EMBEDDING ? format(found) : null;
    }

    private String selectIds() {
        return "select id(e)" + EntityQueries.from(root.type);
    }

    private List<String> format(List<Object> ids) {
        return ids.stream().map(root.ids::format).toList();
    }

    private static List<Object> parse(Node node, Collection<String> ids) {
        List<Object> parsed = new ArrayList<>(ids.size());
        ids.forEach(id -> parsed.add(node.ids.parse(id)));
        return parsed;
    }
}
