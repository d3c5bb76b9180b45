package io.sleepsync.jpa;

import java.util.List;
import org.hibernate.SharedSessionContract;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.query.SelectionQuery;
import org.jspecify.annotations.Nullable;

/** Walks an entity's table by id. */
final class IdPages {

    private IdPages() {}

    /** In a view, or a table without a primary key, part of an id can be null. No such row can be loaded or named. */
    static List<String> after(
            SharedSessionContract session, EntityMappingType type, @Nullable String after, int limit) {
        IdCodec ids = IdCodec.of(type);
        // To Hibernate, a composite id "is not null" if any part is.
        String complete = ids instanceof IdCodec.Composite ? "id(e) = id(e)" : "id(e) is not null";
        SelectionQuery<Object> query = session.createSelectionQuery(
                "select id(e)" + EntityQueries.from(type) + " where " + complete
                        + (after == null ? "" : " and id(e) > :after") + " order by id(e)",
                Object.class);
        if (after != null) {
            query.setParameter("after", ids.parse(after));
        }
        return query.setMaxResults(limit).list().stream().map(ids::format).toList();
    }
}
