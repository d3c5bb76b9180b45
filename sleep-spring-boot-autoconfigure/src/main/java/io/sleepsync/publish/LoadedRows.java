package io.sleepsync.publish;

import io.sleepsync.publish.DocumentSource.Document;
import io.sleepsync.publish.DocumentSource.DocumentException;
import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.Sql;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the table says of some ids: a document, no document, or that building it failed. */
final class LoadedRows {

    /** A document with the digest that the changelog knows it by. */
    record Digested(String partition, byte[] content, byte[] digest) {}

    private static final int DIGEST_BYTES = 16;

    /** Below PostgreSQL's limit for an index entry, whatever the characters. */
    private static final int MAX_KEY_CHARS = 850;

    /** SQL states that are about the connection, the transaction or the schema, and so not about one row. */
    private static final List<String> GENERAL_FAILURES = List.of("08", "40", "42", "53", "57");

    private final Database database;
    private final DocumentSource source;
    private final MessageDigest sha256;
    private final Map<String, Digested> built;
    private final Map<String, Throwable> failures = new HashMap<>();
    private final List<String> ids;
    private final long nanos;
    private long bytes;

    LoadedRows(Database database, DocumentSource source, Sql sql, List<String> ids) {
        long started = System.nanoTime();
        this.database = database;
        this.source = source;
        this.built = new HashMap<>(ids.size() * 2);
        try {
            this.sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
        load(sql, ids);
        this.ids = withStoredSpellings(ids);
        this.nanos = System.nanoTime() - started;
    }

    List<String> ids() {
        return ids;
    }

    @Nullable
    Digested of(String id) {
        return built.get(id);
    }

    Map<String, Throwable> failures() {
        return failures;
    }

    long bytes() {
        return bytes;
    }

    /** How long they took to load and build. */
    long nanos() {
        return nanos;
    }

    /** Halves a batch that fails until the rows at fault stand alone, so that they hold up no other. */
    private void load(Sql sql, List<String> ids) {
        try {
            Map<String, Document> loaded = database.readOnly(sql, connection -> source.load(connection, ids));
            loaded.forEach(LoadedRows::checkKey);
            loaded.forEach(this::keep);
        } catch (RuntimeException | StackOverflowError | AssertionError | LinkageError e) {
            if (!(e instanceof DocumentException) && GENERAL_FAILURES.stream().anyMatch(Sql.stateOf(e)::startsWith)) {
                throw e;
            }
            if (ids.size() == 1) {
                failures.put(ids.get(0), e);
            } else {
                load(sql, ids.subList(0, ids.size() / 2));
                load(sql, ids.subList(ids.size() / 2, ids.size()));
            }
        }
    }

    private static void checkKey(String id, Document document) {
        if (id.length() + document.partition().length() > MAX_KEY_CHARS) {
            throw new IllegalArgumentException(
                    "The id and the partition values are longer than " + MAX_KEY_CHARS + " characters together");
        }
    }

    private void keep(String id, Document document) {
        // The mark makes a feed that starts or stops showing documents list its rows again.
        sha256.update((byte) (source.feed().content() == Feed.Content.DOCUMENTS ? 1 : 0));
        byte[] digest = Arrays.copyOf(sha256.digest(document.content()), DIGEST_BYTES);
        built.put(id, new Digested(document.partition(), document.content(), digest));
        bytes += document.content().length;
    }

    /** The database may spell an id otherwise than the writer did: padded, rounded, or in another letter case. */
    private List<String> withStoredSpellings(List<String> asked) {
        if (asked.stream().filter(built::containsKey).count() == built.size()) {
            return asked;
        }
        Set<String> all = new LinkedHashSet<>(asked);
        all.addAll(built.keySet());
        return List.copyOf(all);
    }
}
