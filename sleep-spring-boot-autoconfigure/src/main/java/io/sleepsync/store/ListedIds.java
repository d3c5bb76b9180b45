package io.sleepsync.store;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ids that a replication's source has listed since a resync began. They need not fit into memory. */
public final class ListedIds {

    private static final String AMONG = " from sleep_listed where follower = ? and doc_id = any(?)";

    private final Database database;
    private final String follower;

    public ListedIds(Database database, String follower) {
        this.database = database;
        this.follower = follower;
    }

    public void add(Sql sql, List<String> ids) {
        sql.batch(
                "insert into sleep_listed (follower, doc_id) values (?, ?)",
                unlisted(sql, ids).stream()
                        .<@Nullable Object[]>map(id -> new Object[] {follower, IdKeys.of(id)})
                        .toList());
    }

    public List<String> unlisted(List<String> ids) {
        return database.read(sql -> unlisted(sql, ids));
    }

    public void clear(Sql sql) {
        database.dialect().allowLongStatements(sql);
        sql.update("delete from sleep_listed where follower = ?", follower);
    }

    private List<String> unlisted(Sql sql, List<String> ids) {
        Set<String> listed =
                new HashSet<>(sql.list("select doc_id" + AMONG, row -> row.getString(1), follower, IdKeys.of(ids)));
        return ids.stream().filter(id -> !listed.contains(IdKeys.of(id))).toList();
    }
}
