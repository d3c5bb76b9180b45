package io.sleepsync.follow;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorts out documents that were refused together: writes those that can be written, and notes why the others cannot. */
final class Sorting {

    /** Wider than halving, which makes twice as many attempts as there are documents when all are refused. */
    private static final int PIECES = 16;

    private final Copy copy;
    private final Delivery delivery;
    private final Map<Document, String> reasons = new LinkedHashMap<>();

    private Sorting(Copy copy, Delivery delivery) {
        this.copy = copy;
        this.delivery = delivery;
    }

    /** Returns the documents at fault, each with its reason. */
    static Map<Document, String> of(List<Document> documents, Copy.Refused refused, Copy copy, Delivery delivery)
            throws InterruptedException {
        Sorting sorting = new Sorting(copy, delivery);
        if (refused.brokenReference() && documents.size() > 1) {
            sorting.orphansFirst(documents);
        } else {
            sorting.split(documents, refused);
        }
        return sorting.reasons;
    }

    /** When a whole table waits for its parents, one failed statement speaks for all rows that wait alike. */
    private void orphansFirst(List<Document> documents) throws InterruptedException {
        for (Map<Document, String> alike : copy.orphans(documents)) {
            Copy.Refused refused = tryToWrite(List.of(alike.keySet().iterator().next()));
            if (refused != null && refused.brokenReference()) {
                reasons.putAll(alike);
            }
        }
        write(documents.stream().filter(each -> !reasons.containsKey(each)).toList());
    }

    private void write(List<Document> documents) throws InterruptedException {
        Copy.Refused refused = documents.isEmpty() ? null : tryToWrite(documents);
        if (refused != null) {
            split(documents, refused);
        }
    }

    private void split(List<Document> documents, Copy.Refused refused) throws InterruptedException {
        if (documents.size() == 1) {
            reasons.put(documents.get(0), Reasons.describe(refused));
            return;
        }
        int size = (documents.size() + PIECES - 1) / PIECES;
        for (int from = 0; from < documents.size(); from += size) {
            write(documents.subList(from, Math.min(from + size, documents.size())));
        }
    }

    private Copy.@Nullable Refused tryToWrite(List<Document> documents) throws InterruptedException {
        delivery.halt().check();
        try {
            copy.write(documents, delivery::guard, delivery.halt());
            return null;
        } catch (Copy.Refused refused) {
            return refused;
        }
    }
}
