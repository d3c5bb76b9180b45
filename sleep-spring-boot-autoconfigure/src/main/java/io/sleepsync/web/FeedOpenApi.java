package io.sleepsync.web;

import io.sleepsync.store.Feed;
import io.sleepsync.store.FeedCatalog;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.PathItem;
import io.swagger.v3.oas.models.media.ArraySchema;
import io.swagger.v3.oas.models.media.BooleanSchema;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.parameters.PathParameter;
import io.swagger.v3.oas.models.parameters.QueryParameter;
import io.swagger.v3.oas.models.parameters.RequestBody;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.responses.ApiResponses;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.springdoc.core.customizers.OpenApiCustomizer;

/** Describes the feeds on the app's springdoc page, which cannot tell anything from our handlers. */
public final class FeedOpenApi implements OpenApiCustomizer {

    private final Supplier<FeedCatalog> catalog;

    public FeedOpenApi(Supplier<FeedCatalog> catalog) {
        this.catalog = catalog;
    }

    @Override
    public void customise(OpenAPI api) {
        catalog.get().all().stream().filter(Feed::routed).forEach(feed -> {
            Schema<?> ids = new ObjectSchema().addProperty("doc_ids", new ArraySchema().items(new StringSchema()));
            Operation post = changes(feed, "post").requestBody(new RequestBody().content(json(ids)));
            add(api, feed, "/_changes", new PathItem().get(changes(feed, "get")).post(post));
            if (feed.content() == Feed.Content.DOCUMENTS) {
                add(api, feed, "/_sync/db", new PathItem().get(source(feed)));
            }
        });
    }

    /** A route that the app maps itself keeps the app's description. */
    private static void add(OpenAPI api, Feed feed, String suffix, PathItem item) {
        String path = Routes.pathOf(feed, suffix);
        if (api.getPaths() == null || !api.getPaths().containsKey(path)) {
            api.path(path, item);
        }
    }

    private static Operation changes(Feed feed, String method) {
        Operation operation = operation(feed, method + feed.name() + "Changes", "Read the changes of " + feed.name());
        options(feed).forEach(operation::addParametersItem);
        return operation.responses(new ApiResponses()
                .addApiResponse("200", answer("The changes, oldest first, and where to resume", page()))
                .addApiResponse("400", error("A parameter is wrong"))
                .addApiResponse("410", error("The cursor is not of this feed; read again from 0")));
    }

    private static Operation source(Feed feed) {
        Schema<?> info =
                new ObjectSchema().addProperty("db_name", new StringSchema()).addProperty("update_seq", number());
        return operation(feed, "get" + feed.name() + "Source", "Replicate " + feed.name() + " to PouchDB or CouchDB")
                .description("Give this URL to a replicator. It is a read-only CouchDB database.")
                .responses(new ApiResponses().addApiResponse("200", answer("The state of the database", info)));
    }

    private static Operation operation(Feed feed, String id, String summary) {
        Operation operation = new Operation().operationId(id).summary(summary).addTagsItem("changes-feeds");
        for (String variable : feed.partitioning().variables()) {
            operation.addParametersItem(new PathParameter().name(variable).schema(new StringSchema()));
        }
        return operation;
    }

    private static List<Parameter> options(Feed feed) {
        Schema<?> modes = new StringSchema()._enum(List.of("normal", "longpoll", "continuous", "eventsource"));
        List<Parameter> options = new ArrayList<>(List.of(
                option("since", new StringSchema(), "0, now, or the last_seq of an earlier answer"),
                option("limit", number(), "The most rows to send"),
                option("feed", modes, "Whether and how to wait for changes"),
                option("timeout", number(), "Milliseconds to wait for a change"),
                option("heartbeat", number(), "Milliseconds between keep-alives; switches timeout off"),
                option("descending", new BooleanSchema(), "Newest first"),
                option("active_only", new BooleanSchema(), "No tombstones; only from since=0 with no limit"),
                option("origins", new BooleanSchema(), "Adds the logs that a replicated change has come through"),
                option("filter", new StringSchema()._enum(List.of("_doc_ids")), "Only the ids in doc_ids"),
                option("doc_ids", new StringSchema(), "A JSON array of strings")));
        if (feed.content() == Feed.Content.DOCUMENTS) {
            options.add(option("include_docs", new BooleanSchema(), "Adds each row's document"));
        }
        if (feed.history()) {
            options.add(option("history", new BooleanSchema(), "A row per operation, with op and at"));
        }
        return options;
    }

    private static Schema<?> page() {
        Schema<?> row = new ObjectSchema()
                .addProperty("seq", number())
                .addProperty("id", new StringSchema())
                .addProperty(
                        "changes", new ArraySchema().items(new ObjectSchema().addProperty("rev", new StringSchema())))
                .addProperty("deleted", new BooleanSchema())
                .addProperty("doc", new ObjectSchema());
        return new ObjectSchema()
                .addProperty("results", new ArraySchema().items(row))
                .addProperty("last_seq", number())
                .addProperty("pending", number());
    }

    private static Parameter option(String name, Schema<?> schema, String description) {
        return new QueryParameter().name(name).schema(schema).description(description);
    }

    private static Schema<?> number() {
        return new IntegerSchema().format("int64");
    }

    private static ApiResponse error(String description) {
        return answer(
                description,
                new ObjectSchema().addProperty("error", new StringSchema()).addProperty("reason", new StringSchema()));
    }

    private static ApiResponse answer(String description, Schema<?> schema) {
        return new ApiResponse().description(description).content(json(schema));
    }

    private static Content json(Schema<?> schema) {
        return new Content().addMediaType(JsonHttp.JSON, new MediaType().schema(schema));
    }
}
