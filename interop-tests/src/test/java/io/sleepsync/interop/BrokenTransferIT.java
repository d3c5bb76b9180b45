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
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.jetty.servlet.JettyServletWebServerFactory;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.servlet.ServletWebServerFactory;
import org.springframework.boot.web.servlet.FilterRegistrationBean;

/** An answer that cannot be finished must not end as HTTP's successful ones do. */
class BrokenTransferIT {

    private static final int BOOKS = 300;
    private static final String WITHOUT_ASYNC = "/books/_sync/db/_changes";

    @ParameterizedTest
    @ValueSource(classes = {TomcatServletWebServerFactory.class, JettyServletWebServerFactory.class})
    @Timeout(120)
    void aFailureOrShutdownCutsTheConnection(Class<ServletWebServerFactory> container) throws Exception {
        try (TestApp app = start(container)) {
            for (String path : List.of(
                    "/books/_changes?include_docs=true",
                    "/books/_changes?style=newline",
                    "/books/_changes?feed=eventsource&include_docs=true",
                    "/books/_sync/db/_all_docs?include_docs=true",
                    WITHOUT_ASYNC + "?include_docs=true")) {
                InputStream answer = begin(app, path);
                app.database().outside().execute("alter table sleep_change rename to away");
                assertBreaks(answer);
                assertThat(app.get(path).statusCode()).as(path).isEqualTo(503);
                app.database().outside().execute("alter table away rename to sleep_change");
            }

            InputStream answer = begin(app, "/books/_changes?style=newline");
            app.bean(Exchanges.class).stop();
            assertBreaks(answer);
        }
    }

    /** The books are far more than the sockets' buffers hold, so an answer waits for its reader. */
    private static TestApp start(Class<ServletWebServerFactory> container) {
        Filter pass = (request, response, chain) -> chain.doFilter(request, response);
        FilterRegistrationBean<Filter> withoutAsync = new FilterRegistrationBean<>(pass);
        withoutAsync.setAsyncSupported(false);
        withoutAsync.addUrlPatterns(WITHOUT_ASYNC);
        TestApp app = TestApp.on(Db.POSTGRES)
                .with(Book.class)
                .bean(ServletWebServerFactory.class, BeanUtils.instantiateClass(container))
                .bean(FilterRegistrationBean.class, withoutAsync)
                .start();
        app.tx(entities -> LongStream.range(0, BOOKS).forEach(id -> entities.persist(new Book(id))));
        await().atMost(Duration.ofSeconds(60))
                .until(() -> app.json("/books/_changes").get("results").size() == BOOKS);
        return app;
    }

    private static InputStream begin(TestApp app, String path) throws Exception {
        HttpResponse<InputStream> response = TestApp.HTTP.send(
                HttpRequest.newBuilder(URI.create(app.url(path))).build(), HttpResponse.BodyHandlers.ofInputStream());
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
