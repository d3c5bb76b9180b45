package io.sleepsync.web;

import io.sleepsync.store.Span;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Lets clients at the same position share one query and one encoding. A span ends at a head that was committed before
 * anyone asked, so a read of it serves a later client as well as the first.
 */
final class SharedReads {

    /** Long enough for all the clients that one change wakes. */
    private static final long KEEP_MILLIS = 250;

    private static final int MAX_KEPT_BYTES = 64 << 10;

    /** A page on its way. Its {@code rest} is usually known first. */
    record Reading(CompletableFuture<Span> rest, CompletableFuture<Page> page) {}

    private record PageKey(Span span, Selection selection, int limit) {}

    private record CountKey(Span span, Selection selection) {}

    private final Pages pages;
    private final Workers workers;
    private final Map<PageKey, CompletableFuture<Page>> reads = new ConcurrentHashMap<>();
    private final Map<CountKey, CompletableFuture<Long>> counts = new ConcurrentHashMap<>();
    private final Map<Span, CompletableFuture<Predicate<String>>> touches = new ConcurrentHashMap<>();

    SharedReads(Pages pages, Workers workers) {
        this.pages = pages;
        this.workers = workers;
    }

    Reading page(Span span, Selection selection, int limit, long epoch) {
        CompletableFuture<Span> early = new CompletableFuture<>();
        CompletableFuture<Page> read = share(
                reads,
                new PageKey(span, selection, limit),
                () -> pages.read(span, selection, limit, epoch, early::complete),
                page -> page.bytes().length <= MAX_KEPT_BYTES && selection.ids() == null && !selection.history());
        return new Reading(early.applyToEither(read.thenApply(Page::rest), Function.identity()), read);
    }

    CompletableFuture<Long> count(Span span, Selection selection) {
        return share(counts, new CountKey(span, selection), () -> pages.count(span, selection), count -> false);
    }

    /** Whether the span's partition may have a row in it. One query answers the clients of all partitions. */
    CompletableFuture<Boolean> isTouched(Span span) {
        Span everywhere = new Span(span.feed(), null, span.after(), span.through());
        return share(touches, everywhere, () -> pages.touched(everywhere), touched -> true)
                .thenApply(touched -> touched.test(span.partition()));
    }

    private <K, T> CompletableFuture<T> share(
            Map<K, CompletableFuture<T>> shared, K key, Supplier<T> read, Predicate<T> worthKeeping) {
        CompletableFuture<T> mine = new CompletableFuture<>();
        CompletableFuture<T> earlier = shared.putIfAbsent(key, mine);
        if (earlier != null) {
            return earlier;
        }
        workers.read(read).whenComplete((result, failure) -> {
            if (failure == null && worthKeeping.test(result)) {
                workers.schedule(() -> shared.remove(key), KEEP_MILLIS);
            } else {
                shared.remove(key);
            }
            if (failure == null) {
                mine.complete(result);
            } else {
                mine.completeExceptionally(failure);
            }
        });
        return mine;
    }
}
