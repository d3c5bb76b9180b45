package io.sleepsync.jpa;

import io.sleepsync.follow.Copy.Refused;
import io.sleepsync.jpa.RowWriter.Row;
import java.util.List;
import java.util.Objects;
import org.hibernate.Hibernate;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.metamodel.mapping.SoftDeleteMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.sql.ast.tree.expression.ColumnReference;

/** Rows that a delete left in their table, out of Hibernate's sight. An id that comes back must take its row again. */
final class SoftDeletedRows {

    private SoftDeletedRows() {}

    /** By {@code @SoftDelete}, or by {@code @SQLDelete} with {@code @SQLRestriction}. */
    static boolean canExist(EntityPersister type) {
        return type.getSoftDeleteMapping() != null
                || (type.hasWhereRestrictions()
                        && type.getIdentifierTableMapping().getDeleteDetails().getCustomSql() != null);
    }

    /** Makes a row that lies under this new one's id ready to be updated to it. Returns whether there is one. */
    static boolean reclaim(Row row, CopySession session) {
        EntityPersister type = row.writer().persister();
        KeyedUpdate update = new KeyedUpdate(type.getIdentifierTableDetails(), row.id());
        SoftDeleteMapping flag = type.getSoftDeleteMapping();
        if (flag != null) {
            String live = flag.createNonDeletedValueBinding(new ColumnReference((String) null, flag))
                    .getValueExpression()
                    .getFragment();
            update.set(flag.getSelectionExpression(), Objects.requireNonNullElse(live, "null"));
        }
        if (type.isVersioned()) {
            JdbcMapping version = type.getVersionMapping().getJdbcMapping();
            update.set(
                    type.getVersionMapping().getSelectionExpression(),
                    "?",
                    version,
                    version.convertToRelationalValue(row.writer().versionOf(row)));
        }
        return KeyedUpdate.run(List.of(update), session.internals).isEmpty();
    }

    /** An update changes neither a row's class nor a flag that the entity does not map. */
    static void checkBack(Row row, CopySession session) {
        Object loaded = Hibernate.unproxy(
                session.load(row.writer().persister(), List.of(row.id())).get(0));
        if (loaded == null || loaded.getClass() != row.entity().getClass()) {
            throw new Refused("Its id belongs to a soft-deleted row that is of another class, or that a column which"
                    + " the entity does not write keeps hidden. Remove that row from the table.");
        }
    }
}
