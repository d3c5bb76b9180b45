package io.sleepsync.jpa;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hibernate.Session;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.query.SelectionQuery;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** HQL over many ids at once. */
final class EntityQueries {

    /** Ids whose array the database compares with their column as it is. */
    private static final Map<Class<?>, Set<Integer>> PLAIN_IDS = Map.of(
            Long.class, Set.of(SqlTypes.BIGINT),
            Integer.class, Set.of(SqlTypes.INTEGER),
            String.class, Set.of(SqlTypes.VARCHAR),
            UUID.class, Set.of(SqlTypes.UUID));

    /** PostgreSQL checks each row that it finds against the whole list of composite ids, so a longer one is slower. */
    private static final int IN_LIST = 64;

    private EntityQueries() {}

    static String from(EntityMappingType type) {
        return " from " + type.getEntityName() + " e";
    }

    /**
     * Runs a query, restricted to the rows of {@code alias} with these ids.
     *
     * @param select the query without a where clause
     */
    static List<Object> byIds(
            Session session,
            String select,
            String alias,
            EntityMappingType type,
            List<Object> ids,
            Consumer<SelectionQuery<Object>> options) {
        List<Object> results = new ArrayList<>();
        Class<?> plain = plainIdClass(type);
        int step = plain == null ? IN_LIST : Math.max(1, ids.size());
        for (int from = 0; from < ids.size(); from += step) {
            List<Object> some = ids.subList(from, Math.min(ids.size(), from + step));
            SelectionQuery<Object> query =
                    plain == null ? inList(session, select, alias, some) : inArray(session, select, alias, some, plain);
            options.accept(query);
            results.addAll(query.getResultList());
        }
        return results;
    }

    /**
     * An array is one parameter, so that Hibernate and the database both reuse their plans. Hibernate would take a
     * function's last argument for a possible list and plan anew each time, hence the 0.
     */
    private static SelectionQuery<Object> inArray(
            Session session, String select, String alias, List<Object> ids, Class<?> idClass) {
        return session.createSelectionQuery(
                        select + " where sql('?', id(" + alias + ")) = sql('any(?) /* ? */', :ids, 0)", Object.class)
                .setParameter("ids", ids.toArray((Object[]) Array.newInstance(idClass, 0)));
    }

    /** Hibernate keeps no plan for a list parameter. So each id is a parameter, and the last fills up to a power of two. */
    private static SelectionQuery<Object> inList(Session session, String select, String alias, List<Object> ids) {
        int size = Math.max(2, Integer.highestOneBit(2 * ids.size() - 1));
        String list = IntStream.rangeClosed(1, size)
                .mapToObj(position -> "?" + position)
                .collect(Collectors.joining(",", "(", ")"));
        SelectionQuery<Object> query =
                session.createSelectionQuery(select + " where id(" + alias + ") in " + list, Object.class);
        for (int position = 1; position <= size; position++) {
            query.setParameter(position, ids.get(Math.min(position, ids.size()) - 1));
        }
        return query;
    }

    private static @Nullable Class<?> plainIdClass(EntityMappingType type) {
        if (type.getIdentifierMapping() instanceof BasicValuedModelPart basic
                && basic.getJdbcMapping().getValueConverter() == null) {
            Class<?> java = basic.getJavaType().getJavaTypeClass();
            int column = basic.getJdbcMapping().getJdbcType().getDdlTypeCode();
            return PLAIN_IDS.getOrDefault(java, Set.of()).contains(column) ? java : null;
        }
        return null;
    }
}
