package io.sleepsync.capture;

import io.sleepsync.store.Feed;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells which feeds a statement may change. For SQL that it has seen before, that is one map look-up. */
final class Impacts {

    private static final int MAX_CACHED = 4096;
    private static final int MAX_CACHED_LENGTH = 8192;
    private static final Pattern ONE_COLUMN = Pattern.compile("update \\S++ set [^,=]++=\\? where ");

    private final Map<String, Set<Feed>> readers = new HashMap<>();
    private final Set<Feed> feeds;
    private final Cascades cascades;
    private final Map<String, Impact> cache = new ConcurrentHashMap<>();

    Impacts(List<TrackedTable> tables, Cascades cascades) {
        tables.forEach(table -> readers.computeIfAbsent(table.plainName(), name -> new HashSet<>())
                .add(table.feed()));
        this.feeds = tables.stream().map(TrackedTable::feed).collect(Collectors.toSet());
        this.cascades = cascades;
    }

    Cascades cascades() {
        return cascades;
    }

    Set<Feed> feeds() {
        return feeds;
    }

    Impact of(String sql) {
        Impact impact = cache.get(sql);
        if (impact == null) {
            impact = analyze(sql);
            if (cache.size() >= MAX_CACHED) {
                cache.clear();
            }
            if (sql.length() <= MAX_CACHED_LENGTH) {
                cache.put(sql, impact);
            }
        }
        return impact;
    }

    private Impact analyze(String sql) {
        SqlWrites writes = new SqlWrites(sql);
        Set<Feed> direct = writes.anyTable ? feeds : lookUp(readers, writes.written);
        Set<Feed> cascaded = lookUp(cascades.onDelete(), writes.deleted);
        cascaded.addAll(lookUp(cascades.onUpdate(), writes.updated));
        if (!writes.anyTable) {
            // Hibernate never changes a primary key, so only other SQL can set these cascades off.
            direct.addAll(lookUp(cascades.onKeyUpdate(), writes.updated));
        }
        Impact impact = new Impact(
                direct,
                cascaded,
                lookUp(readers, writes.reshaped),
                !writes.anyTable,
                ONE_COLUMN.matcher(sql).find(),
                writes.mayCommit,
                writes.changesSchema);
        return impact.isNone() ? Impact.NONE : impact;
    }

    private static Set<Feed> lookUp(Map<String, Set<Feed>> feedsByTable, Set<String> tables) {
        Set<Feed> found = new HashSet<>();
        tables.forEach(table -> found.addAll(feedsByTable.getOrDefault(table, Set.of())));
        return found;
    }
}
