package io.sleepsync.follow;

import static io.sleepsync.follow.FakeFeed.answer;
import static io.sleepsync.follow.Patience.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sleepsync.Change;
import io.sleepsync.ChangePage;
import io.sleepsync.CursorGoneException;
import io.sleepsync.SleepClient;
import io.sleepsync.SleepClientException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SleepClientTest {

    record Dog(String name) {}

    private final FakeFeed feed = new FakeFeed();
    private final SleepClient<Dog> client =
            SleepClient.builder(feed.url()).pageSize(2).build(Dog.class);

    @AfterEach
    void stop() {
        feed.close();
    }

    @Test
    void pagesThroughTypedChanges() {
        feed.put(1, "{'name':'Ræx 🐕','extra':{'a':[1]}}")
                .put("~_x", "{'name':'Bo'}")
                .delete(3);
        List<ChangePage<Dog>> pages = new ArrayList<>();

        assertThat(client.catchUp("0", pages::add)).isEqualTo("3");

        assertThat(pages).extracting(ChangePage::pending).containsExactly(1L, 0L);
        assertThat(pages.stream().flatMap(page -> page.changes().stream()))
                .containsExactly(
                        new Change<>("1", "1", false, new Dog("Ræx 🐕"), List.of()),
                        new Change<>("2", "_x", false, new Dog("Bo"), List.of()),
                        new Change<>("3", "3", true, null, List.of()));
    }

    @Test
    void followsThroughAnOutageUntilInterrupted() throws Exception {
        feed.put(1, "{'name':'Old'}").put(2, "{'name':'Rex'}");
        feed.faults.add(answer(503, "busy"));
        List<String> names = new CopyOnWriteArrayList<>();
        FutureTask<String> following = new FutureTask<>(() -> client.follow(
                "1",
                page -> page.changes().forEach(change -> names.add(change.doc().name()))));
        Thread thread = new Thread(following);
        thread.start();

        eventually(() -> assertThat(names).containsExactly("Rex"));
        feed.put(3, "{'name':'Bo'}");
        eventually(() -> assertThat(names).containsExactly("Rex", "Bo"));
        thread.interrupt();

        assertThat(following.get(30, TimeUnit.SECONDS)).isEqualTo("3");
    }

    @Test
    void signalsA410AndAnotherLog() {
        feed.put(1, "{}");
        feed.faults.add(answer(410, "{\"error\":\"gone\"}"));
        assertThatThrownBy(() -> client.read("9")).isInstanceOf(CursorGoneException.class);

        String cursor = client.read("0").lastSeq();
        feed.reset();
        assertThatThrownBy(() -> client.read(cursor)).isInstanceOf(CursorGoneException.class);
        assertThat(client.read("0").changes()).isEmpty();
    }

    @Test
    void sendsCredentialsButNeverShowsThem() {
        feed.faults.add(answer(401, "wrong password p@ss+word for key k-123456"));
        SleepClient<Dog> guarded = SleepClient.builder(feed.url().replace("://", "://ann:p%40ss+word@") + "/_changes/")
                .header("X-Key", "k-123456")
                .build(Dog.class);

        assertThatThrownBy(() -> guarded.read("0"))
                .isInstanceOfSatisfying(
                        SleepClientException.class, e -> assertThat(e.status()).isEqualTo(401))
                .hasMessage(feed.url() + " answered 401: wrong password *** for key ***");
        assertThat(feed.requests).singleElement().satisfies(request -> {
            assertThat(request.getRequestURI().getPath()).isEqualTo("/feed/_changes");
            assertThat(request.getRequestHeaders().getFirst("Authorization")).isEqualTo("Basic YW5uOnBAc3Mrd29yZA==");
        });
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        SleepClient.builder("http://ann:se cret@127.0.0.1/").build(Dog.class))
                .withMessageNotContaining("cret")
                .withNoCause();
    }

    @Test
    void refusesRedirectsStalledBodiesAndOtherContent() {
        SleepClient<Dog> once = SleepClient.builder(feed.url()).retries(0).build(Dog.class);
        feed.faults.add(answer(302, "", "Location", feed.url() + "/_changes?since=0&limit=1"));
        assertThatThrownBy(() -> once.read("0")).hasMessageContaining("redirects are not followed");

        for (String other : List.of("<html>Log in</html>", "[]", "", "{\"results\":[1],\"last_seq\":1}")) {
            feed.faults.add(answer(200, other));
            assertThatThrownBy(() -> once.read("0")).hasMessageContaining("did not answer with a changes feed");
        }

        feed.faults.add(exchange -> {
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().flush();
        });
        SleepClient<Dog> hasty = SleepClient.builder(feed.url())
                .retries(0)
                .timeout(Duration.ofMillis(300))
                .build(Dog.class);
        assertThatThrownBy(() -> hasty.read("0")).hasMessageContaining("timed out");
    }

    @Test
    void aPeerThatWouldBeAskedTheSameForEverHasFailed() {
        SleepClient<Dog> once = SleepClient.builder(feed.url()).retries(0).build(Dog.class);
        for (String stuck : List.of(
                "{'results':[],'last_seq':7,'pending':1}",
                "{'results':[{'seq':7,'id':'a'}],'last_seq':7,'pending':0}")) {
            feed.faults.add(answer(200, stuck.replace('\'', '"')));
            assertThatThrownBy(() -> once.read("7"))
                    .isInstanceOf(SleepClientException.class)
                    .hasMessageContaining("did not move on");
        }

        feed.faults.add(answer(410, "This service is retired"));
        assertThatThrownBy(() -> once.read("0"))
                .isInstanceOf(SleepClientException.class)
                .hasMessageContaining("answered 410");
    }

    @Test
    void aBrokenHeaderIsAnOutage() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            SleepClient<Dog> once = SleepClient.builder("http://127.0.0.1:" + server.getLocalPort())
                    .retries(0)
                    .build(Dog.class);
            CompletableFuture<?> read = CompletableFuture.runAsync(() -> once.read("0"));
            try (Socket peer = server.accept()) {
                peer.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: many\r\n\r\n".getBytes(UTF_8));

                assertThatThrownBy(read::join).hasCauseInstanceOf(SleepClientException.class);
            }
        }
    }

    @Test
    void namesTheDocumentThatDoesNotBind() {
        feed.put("rex", "{'name':['R','e','x']}");

        assertThatThrownBy(() -> client.read("0"))
                .isInstanceOf(SleepClientException.class)
                .hasMessageContaining("document rex");
    }

    @Test
    void hidesATokenOfTheQuery() {
        feed.faults.add(answer(403, "s3cr/et or s3cr%2Fet has expired"));
        SleepClient<Dog> guarded =
                SleepClient.builder(feed.url() + "?v=2&token=s3cr%2Fet").build(Dog.class);

        assertThatThrownBy(() -> guarded.read("0")).hasMessage(feed.url() + " answered 403: *** or *** has expired");
    }

    @Test
    void asksForFewerRowsWhenTheyAreLarge() {
        String large = "{'name':'" + "x".repeat(6 << 20) + "'}";
        feed.put(1, large).put(2, large).put(3, large);

        ChangePage<Dog> page =
                SleepClient.builder(feed.url()).pageSize(8).build(Dog.class).read("0");

        assertThat(page.changes()).extracting(Change::id).containsExactly("1");
        assertThat(page.pending()).isEqualTo(2);
    }
}
