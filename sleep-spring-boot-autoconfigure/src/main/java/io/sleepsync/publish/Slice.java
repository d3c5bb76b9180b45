package io.sleepsync.publish;

import io.sleepsync.publish.DocumentSource.Document;
import io.sleepsync.publish.DocumentSource.DocumentException;
import io.sleepsync.store.Changelog;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Sql;
import io.sleepsync.store.Version;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Some ids with what the table and the changelog say of each, read in one snapshot. */
final class Slice {

    private static final int DIGEST_BYTES = 16;

    /** Below PostgreSQL's limit for an index entry, whatever the characters. */
    private static final int MAX_KEY_CHARS = 850;

    /** SQL states that are about the connection, the transaction or the schema, and so not about one row. */
    private static final List<String> GENERAL_FAILURES = List.of("08", "40", "42", "53", "57");

    private final Database database;
    private final DocumentSource source;
    private final Sql sql;
    private final MessageDigest sha256;
    private final Map<String, Document> documents;
    private final Map<String, List<Version>> versions;
    private final List<String> ids;
    private final Map<String, Throwable> failures = new HashMap<>();

    Slice(Database database, DocumentSource source, Sql sql, List<String> ids, boolean storedBodies) {
        this.database = database;
        this.source = source;
        this.sql = sql;
        this.documents = new HashMap<>(ids.size() * 2);
        this.versions = new HashMap<>(ids.size() * 2);
        try {
            this.sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
        load(ids);
        this.ids = withStoredSpellings(ids);
        for (Version version : new Changelog(database).versions(sql, source.feed(), this.ids, storedBodies)) {
            versions.computeIfAbsent(version.id(), id -> new ArrayList<>(1)).add(version);
        }
    }

    /** The database may spell an id otherwise than the writer did: padded, rounded, or in another letter case. */
    private List<String> withStoredSpellings(List<String> asked) {
        if (asked.stream().filter(documents::containsKey).count() == documents.size()) {
            return asked;
        }
        Set<String> all = new LinkedHashSet<>(asked);
        all.addAll(documents.keySet());
        return List.copyOf(all);
    }

    List<String> ids() {
        return ids;
    }

    /** Halves a batch that fails until the rows at fault stand alone, so that they hold up no other. */
    private void load(List<String> ids) {
        try {
            Map<String, Document> loaded = database.readOnly(sql, connection -> source.load(connection, ids));
            loaded.forEach(Slice::checkKey);
            documents.putAll(loaded);
        } catch (RuntimeException | StackOverflowError | AssertionError | LinkageError e) {
            if (!(e instanceof DocumentException) && GENERAL_FAILURES.stream().anyMatch(Sql.stateOf(e)::startsWith)) {
                throw e;
            }
            if (ids.size() == 1) {
                failures.put(ids.get(0), e);
            } else {
                load(ids.subList(0, ids.size() / 2));
                load(ids.subList(ids.size() / 2, ids.size()));
            }
        }
    }

    private static void checkKey(String id, Document document) {
        if (id.length() + document.partition().length() > MAX_KEY_CHARS) {
            throw new IllegalArgumentException(
                    "The id and the partition values are longer than " + MAX_KEY_CHARS + " characters together");
        }
    }

    @Nullable
    Document document(String id) {
        return documents.get(id);
    }

    /** One for each partition that the id has been in. */
    List<Version> versions(String id) {
        return versions.getOrDefault(id, List.of());
    }

    Map<String, Throwable> failures() {
        return failures;
    }

    byte[] digest(Document document) {
        // The mark makes a feed that starts or stops showing documents list its rows again.
        sha256.update((byte) (source.feed().content() == Feed.Content.DOCUMENTS ? 1 : 0));
        return Arrays.copyOf(sha256.digest(document.content()), DIGEST_BYTES);
    }

    boolean isUpToDate(String id) {
        Document document = document(id);
        boolean listed = false;
        for (Version version : versions(id)) {
            if (version.deleted()) {
                continue;
            }
            if (document == null
                    || !version.partition().equals(document.partition())
                    || !Arrays.equals(version.digest(), digest(document))) {
                return false;
            }
            listed = true;
        }
        return listed == (document != null) && !failures.containsKey(id);
    }

    long bytes() {
        long bytes = 0;
        for (Document document : documents.values()) {
            bytes += document.content().length;
        }
        return bytes;
    }
}
