package io.sleepsync.jpa;

import io.sleepsync.capture.Recording;
import io.sleepsync.capture.TrackedTable;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Key.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * Works out, once, what a write of each entity type or collection means for one feed. Where the documents that it
 * touches cannot be named without loading something, it means a scan.
 */
final class Reactions {

    /** Records the keys for one write. */
    interface Reaction extends BiConsumer<Recording, Write> {}

    /** When a write of a collection changes documents other than its owner's. */
    enum Reach {
        NEVER,
        /** When it takes an element that may have been in another owner's collection. */
        WHEN_TAKING,
        ALWAYS
    }

    final Feed feed;

    private final Node root;
    private final Set<String> tables;

    Reactions(Feed feed, Node root, List<TrackedTable> tracked) {
        this.feed = feed;
        this.root = root;
        this.tables = tracked.stream().map(TrackedTable::plainName).collect(Collectors.toSet());
    }

    List<Reaction> to(EntityPersister type) {
        List<Reaction> reactions = new ArrayList<>();
        if (root.javaType().isAssignableFrom(type.getMappedClass())) {
            reactions.add((keys, write) -> keys.row(feed, write.kind(), root.ids.format(write.id())));
        }
        root.tree()
                .forEach(node -> node.used.forEach((attribute, child) -> {
                    EntityMappingType target = attribute.target();
                    if (target != null
                            && target.getJavaType().getJavaTypeClass().isAssignableFrom(type.getMappedClass())) {
                        reactions.add(toTarget(node, attribute, child, type));
                    }
                }));
        if (reactions.isEmpty()
                && !isInKnownHierarchy(type)
                && TableMap.tablesOf(type).stream().anyMatch(this::tracks)) {
            // Another entity on the same table, or one that maps a join table.
            reactions.add((keys, write) -> keys.unknownRows(feed));
        }
        return reactions;
    }

    Reach reachOf(CollectionPersister collection) {
        ForeignKeyDescriptor key = collection.getAttributeMapping().getKeyDescriptor();
        if (collection.isInverse() || !tracks(key.getKeyTable())) {
            return Reach.NEVER;
        }
        List<Attribute> used =
                root.tree().flatMap(node -> node.used.keySet().stream()).toList();
        if (collection.isOneToMany()) {
            if (root.tree().anyMatch(node -> mapsColumn(node.type, key))) {
                return Reach.ALWAYS;
            }
            boolean shown = used.stream()
                    .anyMatch(attribute -> attribute
                            .mapping()
                            .getNavigableRole()
                            .equals(collection.getAttributeMapping().getNavigableRole()));
            return shown ? Reach.WHEN_TAKING : Reach.NEVER;
        }
        boolean readFromOtherSide = used.stream().anyMatch(attribute -> {
            var plural = attribute.plural();
            return plural != null
                    && attribute.isInverse()
                    && plural.getKeyDescriptor().getKeyTable().equals(key.getKeyTable());
        });
        return readFromOtherSide || !isInKnownHierarchy(collection.getOwnerEntityPersister())
                ? Reach.ALWAYS
                : Reach.NEVER;
    }

    /** For a write of what {@code attribute} of the entities at {@code node} points to. */
    private Reaction toTarget(Node node, Attribute attribute, @Nullable Node child, EntityPersister type) {
        Reaction byJoin = child == null
                ? (keys, write) -> {}
                : (keys, write) -> keys.reached(feed, child.path(), child.ids.format(write.id()));
        String mappedBy = attribute.mappedBy();
        if (attribute.isKeyedByTarget() && mappedBy != null) {
            int position = Arrays.asList(type.getPropertyNames()).indexOf(mappedBy);
            if (position >= 0 && type.getPropertyTypes()[position].isEntityType()) {
                return (keys, write) -> {
                    byParents(keys, write, node, position);
                    // The row may have a parent that this session has not seen.
                    if (write.kind() == Kind.UPDATE) {
                        byJoin.accept(keys, write);
                    }
                };
            }
        }
        // The link outlives the target, goes with it, or is written with it: none of these tells the parent.
        boolean untraceableDelete = attribute.isKeyedByTarget() || attribute.isInverse();
        boolean untraceableAlways = attribute.isKeyedByTarget() && attribute.isInverse();
        boolean remembered = attribute.isKeyedByTarget() && !attribute.isInverse();
        return (keys, write) -> {
            boolean insert = write.kind() == Kind.INSERT;
            if (insert && remembered && write.entity() != null) {
                keys.markInserted(write.entity());
            }
            if (untraceableAlways
                    || (!insert && attribute.hidesTargets())
                    || (write.kind() == Kind.DELETE && untraceableDelete)) {
                keys.unknownRows(feed);
            } else {
                byJoin.accept(keys, write);
            }
        };
    }

    /** Names the old and the new parent from the child's own reference to it. */
    private void byParents(Recording keys, Write write, Node parent, int position) {
        boolean rowWritten = write.after() != null || write.kind() == Kind.DELETE;
        if (rowWritten && write.kind() != Kind.INSERT && write.before() == null) {
            keys.unknownRows(feed);
        }
        for (Object[] state : Arrays.asList(write.before(), write.after())) {
            if (state != null && parent.javaType().isInstance(state[position])) {
                Object id = Entities.idOf(parent.type, state[position]);
                if (id != null) {
                    keys.reached(feed, parent.path(), parent.ids.format(id));
                }
            } else if (state != null && state[position] != null) {
                keys.unknownRows(feed);
            }
        }
    }

    private boolean isInKnownHierarchy(EntityPersister type) {
        return root.tree()
                .anyMatch(node ->
                        node.type.getEntityPersister().getRootEntityName().equals(type.getRootEntityName()));
    }

    private boolean tracks(String table) {
        return tables.contains(TrackedTable.plain(table));
    }

    /** Whether the entity has an attribute, most likely read-only, on the column that somebody else's collection writes. */
    private static boolean mapsColumn(EntityMappingType type, ForeignKeyDescriptor key) {
        Set<String> columns = new HashSet<>();
        type.forEachAttributeMapping(attribute -> {
            if (!attribute.isPluralAttributeMapping()) {
                attribute.forEachSelectable((index, column) ->
                        columns.add(column.getContainingTableExpression() + "." + column.getSelectionExpression()));
            }
        });
        return columns.contains(
                key.getKeyTable() + "." + key.getKeyPart().getSelectable(0).getSelectionExpression());
    }
}
