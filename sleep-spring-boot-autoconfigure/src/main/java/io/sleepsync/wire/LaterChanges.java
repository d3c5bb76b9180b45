package io.sleepsync.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.json.JsonMapper;

/**
 * Asks another app's feed which ids have changed after a cursor. It asks for counts, since a list of rows ends at a head,
 * and a row that is written all the time can slip past every one. It needs only GET on {@code _changes}, as reading does.
 */
public record LaterChanges(RemoteFeed feed, String since, String logId) {

    /** Half of what common servers and proxies take for a request's line and headers. */
    private static final int LONGEST_FILTER = 4000;

    public Set<String> among(List<String> ids) throws InterruptedException {
        Set<String> changed = new HashSet<>();
        if (!feed.read(since, logId, 1, false, Duration.ZERO).lastSeq().equals(since)) {
            collect(ids, changed);
        }
        return changed;
    }

    private void collect(List<String> ids, Set<String> changed) throws InterruptedException {
        List<String> couchIds = ids.stream().map(CouchDocuments::escape).toList();
        String filter = URLEncoder.encode(JsonMapper.shared().writeValueAsString(couchIds), UTF_8);
        boolean single = ids.size() == 1;
        if ((single || filter.length() <= LONGEST_FILTER) && feed.count(since, logId, filter) == 0) {
            return;
        }
        if (single) {
            changed.addAll(ids);
        } else {
            collect(ids.subList(0, ids.size() / 2), changed);
            collect(ids.subList(ids.size() / 2, ids.size()), changed);
        }
    }
}
