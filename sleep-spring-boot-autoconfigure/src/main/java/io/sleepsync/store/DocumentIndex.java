package io.sleepsync.store;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The changelog of one partition, in the order of its ids and without content. */
public record DocumentIndex(Database database, Feed feed, String partition) {

    /** One end of a range of ids. */
    public record Bound(String id, boolean inclusive) {}

    /** The bytes that each of these ids has stored, so that a reader can bound what it loads at once. */
    public Map<String, Integer> sizes(Collection<String> ids) {
        String query = database.dialect().selectByIds("doc_id, coalesce(octet_length(body), 0)") + " where part = ?";
        Map<String, Integer> sizes = new HashMap<>();
        database.read(sql -> sql.list(
                        query,
                        row -> Map.entry(row.getString(1), row.getInt(2)),
                        ids.toArray(String[]::new),
                        feed.id(),
                        partition))
                .forEach(size -> sizes.put(size.getKey(), size.getValue()));
        return sizes;
    }

    /** The ids of documents that are not deleted, from {@code low} to {@code high} or back. */
    public List<String> ids(@Nullable Bound low, @Nullable Bound high, boolean descending, long skip, int limit) {
        StringBuilder query = new StringBuilder("select doc_id").append(live());
        List<Object> parameters = new ArrayList<>(List.of(feed.id(), partition));
        if (low != null) {
            query.append(low.inclusive() ? " and doc_id >= ?" : " and doc_id > ?");
            parameters.add(low.id());
        }
        if (high != null) {
            query.append(high.inclusive() ? " and doc_id <= ?" : " and doc_id < ?");
            parameters.add(high.id());
        }
        query.append(descending ? " order by feed_id desc, doc_id desc" : " order by feed_id, doc_id");
        query.append(" limit ? offset ?");
        parameters.addAll(List.of(limit, skip));
        return database.read(sql -> sql.page(query.toString(), row -> row.getString(1), parameters.toArray()));
    }

    /** How many documents are not deleted. It visits them all. */
    public long count() {
        return database.read(sql -> sql.number("select count(*)" + live(), feed.id(), partition));
    }

    /** Repeats the predicate of the partial index on partitions, so that cached plans can use it. */
    private String live() {
        return " from sleep_change where feed_id = ? and part = ? and not deleted"
                + (partition.isEmpty() ? "" : " and part <> ''");
    }
}
