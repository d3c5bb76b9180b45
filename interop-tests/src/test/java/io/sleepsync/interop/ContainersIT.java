package io.sleepsync.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import io.sleepsync.Syncable;
import io.sleepsync.testing.Db;
import io.sleepsync.testing.TestApp;
import io.sleepsync.web.Exchanges;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.servlet.Filter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.jetty.servlet.JettyServletWebServerFactory;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.servlet.ServletWebServerFactory;
import org.springframework.boot.web.servlet.FilterRegistrationBean;

/** What Tomcat and Jetty do differently. */
@ParameterizedClass
@ValueSource(classes = {TomcatServletWebServerFactory.class, JettyServletWebServerFactory.class})
@Timeout(120)
class ContainersIT {

    private static final int BOOKS = 300;
    private static final String WITHOUT_ASYNC = "/books/_sync/db/_changes";

    private static TestApp app;

    @Parameter
    Class<ServletWebServerFactory> container;

    @AfterParameterizedClassInvocation
    static void stop() {
        app.close();
    }

    @Test
    void aDatabaseFailureCutsTheConnection() throws Exception {
        for (String path : List.of(
                "/books/_changes?include_docs=true",
                "/books/_changes?feed=eventsource&include_docs=true",
                "/books/_sync/db/_all_docs?include_docs=true",
                WITHOUT_ASYNC + "?style=newline")) {
            InputStream answer = begin(path);
            app.database().outside().execute("alter table sleep_change rename to away");
            try {
                assertBreaks(answer);
                assertThat(app.get(path).statusCode()).as(path).isEqualTo(503);
            } finally {
                app.database().outside().execute("alter table away rename to sleep_change");
            }
        }
    }

    @Test
    void shutdownCutsTheConnection() throws Exception {
        InputStream answer = begin("/books/_changes?style=newline");
        app.bean(Exchanges.class).stop();
        app.bean(Exchanges.class).start();
        assertBreaks(answer);
    }

    @Test
    void stalledClientsKeepNoPages() throws IOException {
        long before = heapInUse();
        List<WaitingClient> stalled = new ArrayList<>();
        try {
            for (int i = 0; i < 40; i++) {
                stalled.add(new WaitingClient(app.port(), "/books/_changes?include_docs=true&since=" + i));
                assertThat(stalled.get(i).status()).isEqualTo(200);
            }
            await().atMost(Duration.ofSeconds(20))
                    .untilAsserted(() -> assertThat(heapInUse() - before).isLessThan(40 << 20));
        } finally {
            for (WaitingClient client : stalled) {
                client.close();
            }
        }
    }

    private static long heapInUse() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }

    @Test
    void compressionHoldsNoLiveAnswerBack() throws Exception {
        for (String mode : List.of("longpoll", "continuous")) {
            assertThat(firstByte("/books/_changes?since=now&heartbeat=10&feed=" + mode))
                    .isEqualTo('\n');
        }
        assertThat(firstByte("/books/_changes")).as("gzip's mark").isEqualTo(0x1f);
    }

    @Test
    void refusesAQueryThatDoesNotDecode() throws IOException {
        try (WaitingClient client = new WaitingClient(app.port(), "/books/_changes?since=%zz")) {
            assertThat(client.status()).isEqualTo(400);
        }
    }

    /** The books are far more than the sockets' buffers hold, so an answer waits for its reader. */
    @BeforeParameterizedClassInvocation
    static void start(Class<ServletWebServerFactory> container) {
        Filter pass = (request, response, chain) -> chain.doFilter(request, response);
        FilterRegistrationBean<Filter> withoutAsync = new FilterRegistrationBean<>(pass);
        withoutAsync.setAsyncSupported(false);
        withoutAsync.addUrlPatterns(WITHOUT_ASYNC);
        app = TestApp.on(Db.POSTGRES)
                .with(Book.class)
                .properties("server.compression.enabled=true")
                .bean(ServletWebServerFactory.class, BeanUtils.instantiateClass(container))
                .bean(FilterRegistrationBean.class, withoutAsync)
                .start();
        app.tx(entities -> LongStream.range(0, BOOKS).forEach(id -> entities.persist(new Book(id))));
        await().atMost(Duration.ofSeconds(60))
                .until(() -> app.json("/books/_changes").get("results").size() == BOOKS);
    }

    private static int firstByte(String path) throws Exception {
        try (InputStream answer = begin(path, "gzip")) {
            return answer.read();
        }
    }

    private static InputStream begin(String path) throws Exception {
        return begin(path, "identity");
    }

    private static InputStream begin(String path, String encoding) throws Exception {
        HttpResponse<InputStream> response = TestApp.HTTP.send(
                HttpRequest.newBuilder(URI.create(app.url(path)))
                        .header("Accept-Encoding", encoding)
                        .build(),
                HttpResponse.BodyHandlers.ofInputStream());
        assertThat(response.statusCode()).isEqualTo(200);
        return response.body();
    }

    private static void assertBreaks(InputStream answer) {
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        assertThatIOException().isThrownBy(() -> answer.transferTo(received));
        assertThat(received.toString(UTF_8).replace("x", "")).doesNotContain("error", "last_seq");
    }

    @Entity(name = "Book")
    @Syncable
    static class Book {
        @Id
        public long id;

        @Column(length = 100_000)
        public String text = "x".repeat(100_000);

        Book() {}

        Book(long id) {
            this.id = id;
        }
    }
}
