package io.sleepsync.web;

import io.sleepsync.store.Database;
import io.sleepsync.store.Feed;
import io.sleepsync.store.LocalDocuments;
import io.sleepsync.web.ReadAnswer.Whole;
import io.sleepsync.wire.CouchDocuments;
import io.sleepsync.wire.JsonBytes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.util.DigestUtils;
import tools.jackson.databind.json.JsonMapper;

/** A feed as a read-only CouchDB server with one database, from which PouchDB and CouchDB replicate. */
public final class ReplicationSource {

    private static final String DB = "/_sync/db";
    /** Not {@code id}, which a feed's own path may use. */
    private static final String ID = "sleepDocumentId";

    private static final int MAX_CHECKPOINT_BYTES = 64 << 10;

    private final FeedResponses responses;
    private final Database database;
    private final LocalDocuments checkpoints;
    private final int revisionDepth;

    public ReplicationSource(FeedResponses responses, Database database, int revisionDepth, int maxCheckpoints) {
        this.responses = responses;
        this.database = database;
        this.checkpoints = new LocalDocuments(database, maxCheckpoints);
        this.revisionDepth = revisionDepth;
    }

    /** What to serve under a feed's path. Nothing here writes, but for the caller's own checkpoints. */
    Map<String, Routes.FeedHandler> handlers() {
        Map<String, Routes.FeedHandler> handlers = new HashMap<>();
        for (String slash : List.of("", "/")) {
            handlers.put("/_sync" + slash, this::welcome);
            handlers.put(DB + slash, this::info);
        }
        handlers.put("/_sync/_session", request -> {
            throw RouteFilter.noSessions();
        });
        handlers.put(DB + "/_changes", responses::changes);
        handlers.put(DB + "/_bulk_get", this::bulkGet);
        handlers.put(DB + "/_all_docs", this::allDocs);
        handlers.put(DB + "/_ensure_full_commit", this::fullCommit);
        handlers.put(DB + "/_local/{" + ID + "}", this::checkpoint);
        handlers.put(DB + "/{" + ID + "}", this::document);
        handlers.put("/_sync/**", request -> {
            requireRead(request);
            throw HttpError.notFound("missing");
        });
        handlers.replaceAll((suffix, handler) -> request -> {
            if (request.feed().content() != Feed.Content.DOCUMENTS) {
                throw HttpError.forbidden(Documents.notShown(request.feed()));
            }
            handler.handle(request);
        });
        return handlers;
    }

    /** PouchDB names its checkpoint after the uuid, so each partition has its own. */
    private void welcome(FeedRequest request) throws IOException {
        requireRead(request);
        responses.read(request, state -> {
            String uuid =
                    DigestUtils.md5DigestAsHex((state.uuid() + request.partition()).getBytes(StandardCharsets.UTF_8));
            return Whole.json(200, out -> out.raw("{\"couchdb\":\"Welcome\",\"uuid\":\"" + uuid + "\"}\n"));
        });
    }

    private void info(FeedRequest request) throws IOException {
        requireRead(request);
        String path = request.feed().path();
        responses.read(
                request,
                state -> Whole.json(200, out -> {
                    out.raw("{\"db_name\":").string(path.substring(path.lastIndexOf('/') + 1));
                    out.raw(",\"update_seq\":").number(state.head()).raw(",\"instance_start_time\":\"0\"}\n");
                }));
    }

    private void fullCommit(FeedRequest request) throws IOException {
        request.requireMethod("POST");
        responses.read(
                request, state -> Whole.json(201, out -> out.raw("{\"ok\":true,\"instance_start_time\":\"0\"}\n")));
    }

    private void bulkGet(FeedRequest request) throws IOException {
        request.requireMethod("POST");
        Parameters given = new Parameters(request.http());
        List<BulkGet.Wanted> wanted = BulkGet.parse(given.body());
        RevisionChoice choice = RevisionChoice.parse(given, revisionDepth);
        responses.read(request, state -> new BulkGet(documents(request), wanted, choice, state.epoch()));
    }

    private void allDocs(FeedRequest request) throws IOException {
        request.requireMethod("GET", "HEAD", "POST");
        AllDocsQuery query = AllDocsQuery.parse(request.http());
        boolean headOnly = request.is("HEAD");
        responses.read(
                request,
                state -> headOnly ? Whole.json(200, out -> {}) : new AllDocs(documents(request), query, state.epoch()));
    }

    private void document(FeedRequest request) throws IOException {
        requireRead(request);
        SingleDocument wanted =
                SingleDocument.parse(request.http(), Routes.variable(request.http(), ID), revisionDepth);
        responses.read(request, state -> wanted.body(documents(request), state.epoch()));
    }

    private void checkpoint(FeedRequest request) throws IOException {
        LocalDocuments.Name name = new LocalDocuments.Name(
                request.feed(), request.partition(), request.user(), Routes.variable(request.http(), ID));
        if (request.is("PUT")) {
            byte[] body =
                    JsonMapper.shared().writeValueAsBytes(JsonHttp.readUnforged(request.http(), MAX_CHECKPOINT_BYTES));
            responses.read(request, state -> Whole.json(201, out -> store(out, name, body)));
        } else {
            requireRead(request);
            responses.read(
                    request,
                    state -> Whole.json(200, out -> {
                        byte[] body = checkpoints.get(name).orElseThrow(() -> HttpError.notFound("missing"));
                        CouchDocuments.writeLocal(out, name.id(), body);
                    }));
        }
    }

    private void store(JsonBytes out, LocalDocuments.Name name, byte[] body) {
        if (!checkpoints.put(name, body)) {
            throw HttpError.forbidden("This feed keeps no more checkpoints of anonymous callers. Log in, replicate"
                    + " without checkpoints, or have sleep.web.max-checkpoints raised.");
        }
        out.raw("{\"ok\":true,\"id\":").string("_local/" + name.id());
        out.raw(",\"rev\":").string(CouchDocuments.LOCAL_REV).raw("}\n");
    }

    private Documents documents(FeedRequest request) {
        return new Documents(database, request.feed(), request.partition());
    }

    private static void requireRead(FeedRequest request) {
        if (!request.is("GET") && !request.is("HEAD")) {
            throw HttpError.forbidden("This database is read-only. Write through the app's own routes.");
        }
    }
}
