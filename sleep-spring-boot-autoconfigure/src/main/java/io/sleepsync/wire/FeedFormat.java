package io.sleepsync.wire;

/**
 * How a feed's answer is written: {@code opening}, the rows with {@code separator} between them, {@code closing}.
 *
 * @param documents whether rows carry their content
 * @param lineEnd what follows each entry in {@link Form#SLEEP_LINES}
 */
public record FeedFormat(Form form, boolean documents, String lineEnd) {

    /** CouchDB's three forms, and SLEEP's. */
    public enum Form {
        RESULTS,
        CONTINUOUS,
        EVENTS,
        SLEEP_ARRAY,
        SLEEP_LINES,
        SLEEP_OBJECT
    }

    public boolean isSleep() {
        return form == Form.SLEEP_ARRAY || form == Form.SLEEP_LINES || form == Form.SLEEP_OBJECT;
    }

    public String contentType() {
        return form == Form.EVENTS ? "text/event-stream" : "application/json";
    }

    /** The line breaks of {@code RESULTS} matter: nano parses it line by line. */
    public String opening() {
        return switch (form) {
            case RESULTS -> "{\"results\":[\n";
            case SLEEP_ARRAY -> "[";
            case SLEEP_OBJECT -> "{\"rows\":[";
            case CONTINUOUS, EVENTS, SLEEP_LINES -> "";
        };
    }

    /** Always ASCII. */
    public String separator() {
        return switch (form) {
            case RESULTS -> ",\n";
            case SLEEP_ARRAY, SLEEP_OBJECT -> ",";
            case CONTINUOUS, EVENTS, SLEEP_LINES -> "";
        };
    }

    public String closing(long lastSeq, long pending) {
        String end = "\"last_seq\":" + lastSeq + ",\"pending\":" + pending + "}\n";
        return switch (form) {
            case RESULTS -> "\n],\n" + end;
            case CONTINUOUS -> "{" + end;
            case SLEEP_ARRAY -> "]";
            case SLEEP_OBJECT -> "]}";
            case EVENTS, SLEEP_LINES -> "";
        };
    }

    public String heartbeat() {
        return switch (form) {
            case EVENTS -> "event: heartbeat\ndata: \n\n";
            case SLEEP_LINES -> lineEnd;
            case RESULTS, CONTINUOUS, SLEEP_ARRAY, SLEEP_OBJECT -> "\n";
        };
    }

    public void write(JsonBytes out, long epoch, FeedRow row) {
        switch (form) {
            case RESULTS -> couchRow(out, epoch, row);
            case CONTINUOUS -> couchRow(out, epoch, row).raw('\n');
            case EVENTS ->
                couchRow(out.raw("data: "), epoch, row)
                        .raw("\nid: ")
                        .number(row.seq())
                        .raw("\n\n");
            case SLEEP_ARRAY, SLEEP_OBJECT -> sleepEntry(out, row);
            case SLEEP_LINES -> sleepEntry(out, row).raw(lineEnd);
        }
    }

    private JsonBytes couchRow(JsonBytes out, long epoch, FeedRow row) {
        String id = CouchDocuments.escape(row.id());
        String rev = Revisions.rev(epoch, row.id(), row.generation());
        out.raw("{\"seq\":").number(row.seq()).raw(",\"id\":").string(id);
        out.raw(",\"changes\":[{\"rev\":\"").raw(rev).raw("\"}]");
        writeMarks(out, row);
        if (documents && (row.deleted() || row.body() != null)) {
            CouchDocuments.open(out.raw(",\"doc\":"), id, rev);
            CouchDocuments.close(out, row.deleted(), row.body());
        }
        return out.raw('}');
    }

    private JsonBytes sleepEntry(JsonBytes out, FeedRow row) {
        out.raw("{\"seq\":").number(row.seq()).raw(",\"id\":").string(row.id());
        writeMarks(out, row);
        if (documents && row.body() != null) {
            out.raw(",\"data\":").raw(row.body());
        }
        return out.raw('}');
    }

    private static void writeMarks(JsonBytes out, FeedRow row) {
        if (row.deleted()) {
            out.raw(",\"deleted\":true");
        }
        if (row.origin() != null) {
            out.raw(",\"origin\":").string(row.origin());
        }
        FeedRow.Operation operation = row.operation();
        if (operation != null) {
            out.raw(",\"op\":").string(operation.name());
            out.raw(",\"at\":").string(operation.at().toString());
        }
    }
}
