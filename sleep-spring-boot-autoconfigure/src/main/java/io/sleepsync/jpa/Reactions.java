package io.sleepsync.jpa;

import io.sleepsync.capture.Recording;
import io.sleepsync.capture.TrackedTable;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Key.Kind;
import java.util.ArrayList;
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
            if (root.tree().anyMatch(node -> ParentKey.isMappedIn(node.type, key))) {
                return Reach.ALWAYS;
            }
            boolean shown = used.stream().anyMatch(attribute -> attribute.is(collection));
            return shown ? Reach.WHEN_TAKING : Reach.NEVER;
        }
        // The other side may be an inverse collection, or a second owner of the same join table.
        boolean readFromOtherSide = used.stream()
                .anyMatch(attribute -> attribute.plural() != null
                        && !attribute.is(collection)
                        && attribute.foreignKey().getKeyTable().equals(key.getKeyTable()));
        return readFromOtherSide || !isInKnownHierarchy(collection.getOwnerEntityPersister())
                ? Reach.ALWAYS
                : Reach.NEVER;
    }

    /** For a write of what {@code attribute} of the entities at {@code node} points to. */
    private Reaction toTarget(Node node, Attribute attribute, @Nullable Node child, EntityPersister type) {
        Reaction byJoin = child == null
                ? (keys, write) -> {}
                : (keys, write) -> keys.reached(feed, child.path(), child.ids.format(write.id()));
        ParentKey parents = attribute.isKeyedByTarget() ? ParentKey.of(feed, node, attribute, type) : null;
        if (parents != null && attribute.isInverse()) {
            return (keys, write) -> {
                parents.record(keys, write);
                // The row may have a parent that this session has not seen.
                if (write.kind() == Kind.UPDATE) {
                    byJoin.accept(keys, write);
                }
            };
        }
        // The link outlives the target, goes with it, or is written with it: none of these tells the parent.
        boolean untraceableDelete = attribute.isKeyedByTarget() || attribute.isInverse();
        return (keys, write) -> {
            boolean insert = write.kind() == Kind.INSERT;
            if (insert && attribute.isKeyedByTarget() && write.entity() != null) {
                keys.markInserted(write.entity());
            }
            if (parents != null) {
                parents.record(keys, write);
            }
            if ((!insert && attribute.hidesTargets()) || (write.kind() == Kind.DELETE && untraceableDelete)) {
                keys.unknownRows(feed);
            } else {
                byJoin.accept(keys, write);
            }
        };
    }

    private boolean isInKnownHierarchy(EntityPersister type) {
        return root.tree()
                .anyMatch(node ->
                        node.type.getEntityPersister().getRootEntityName().equals(type.getRootEntityName()));
    }

    private boolean tracks(String table) {
        return tables.contains(TrackedTable.plain(table));
    }
}
