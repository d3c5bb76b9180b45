package io.sleepsync.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP peer: a URL and the headers that every request to it carries. Redirects are not followed, every exchange has
 * a deadline and a size limit, and neither {@link #toString()} nor any message shows credentials.
 */
public final class Remote {

    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .connectTimeout(Duration.ofSeconds(10))
            .build();

    /** Anything shorter would blot out ordinary words and numbers. */
    private static final int SHORTEST_SECRET = 4;

    private final String location;
    private final String query;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> secrets = new ArrayList<>();

    /**
     * Takes {@code user:password} in the URL as Basic authentication.
     *
     * @throws IllegalArgumentException if the URL or a header is not valid; the message does not repeat either
     */
    public Remote(String url, Map<String, String> headers) {
        URI uri = parse(url);
        this.location = uri.getScheme().toLowerCase(Locale.ROOT) + "://" + uri.getHost()
                + (uri.getPort() < 0 ? "" : ":" + uri.getPort()) + uri.getRawPath();
        this.query = uri.getRawQuery() == null ? "" : uri.getRawQuery();
        for (String parameter : query.split("&", -1)) {
            String value = parameter.substring(parameter.indexOf('=') + 1);
            secrets.addAll(List.of(value, URLDecoder.decode(value, UTF_8)));
        }
        if (uri.getRawUserInfo() != null) {
            String user = URLDecoder.decode(uri.getRawUserInfo().replace("+", "%2B"), UTF_8);
            String pair = user.contains(":") ? user : user + ":";
            secrets.add(pair.substring(pair.indexOf(':') + 1));
            addHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
        }
        headers.forEach((name, value) -> addHeader(name, value.strip()));
        secrets.removeIf(secret -> secret.length() < SHORTEST_SECRET);
    }

    /** The URL without its user and password, but with its query. */
    public String url() {
        return query.isEmpty() ? location : location + "?" + query;
    }

    /** The headers of every request, credentials included. */
    public Map<String, String> headers() {
        return Collections.unmodifiableMap(headers);
    }

    /**
     * Sends one request, and returns the answer whatever its status.
     *
     * @param below a path to add, which starts with a slash and may have a query; empty for the URL itself
     * @param body sent as JSON, unless a header says otherwise
     * @param timeout for the whole exchange
     * @param maxBytes where to stop reading the answer
     * @throws RemoteFailure if no answer comes
     */
    public Reply send(
            String method,
            String below,
            Map<String, String> moreHeaders,
            byte @Nullable [] body,
            Duration timeout,
            int maxBytes)
            throws InterruptedException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(resolve(below)).timeout(timeout).header("Accept", "application/json");
        if (body == null) {
            request.method(method, HttpRequest.BodyPublishers.noBody());
        } else {
            request.method(method, HttpRequest.BodyPublishers.ofByteArray(body));
            request.header("Content-Type", "application/json");
        }
        headers.forEach(request::setHeader);
        moreHeaders.forEach(request::setHeader);
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            HttpResponse<BoundedBody.Bytes> response =
                    HTTP.send(request.build(), info -> new BoundedBody(maxBytes, deadline));
            return new Reply(this, response.statusCode(), response.headers(), response.body());
        } catch (IOException | IllegalArgumentException e) {
            // The JDK throws the latter for a Content-Length that is no number.
            throw new RemoteFailure(this + " did not answer: "
                    + (System.nanoTime() - deadline >= 0
                            ? "timed out after " + timeout.toMillis() + " ms"
                            : redact(e.toString())));
        }
    }

    /** Blots out our credentials, which a peer may repeat in an error. */
    public String redact(String text) {
        String clean = text;
        for (String secret : secrets) {
            clean = clean.replace(secret, "***");
        }
        return clean;
    }

    /** The URL without user, password and query. */
    @Override
    public String toString() {
        return location;
    }

    URI resolve(String below) {
        if (below.isEmpty()) {
            return URI.create(url());
        }
        String ownQuery = query.isEmpty() ? "" : (below.contains("?") ? "&" : "?") + query;
        return URI.create(location.replaceAll("/+$", "") + below + ownQuery);
    }

    private void addHeader(String name, String value) {
        try {
            HttpRequest.newBuilder().header(name, value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The header " + name + " cannot be sent: its name is reserved, or it holds a forbidden character.");
        }
        headers.put(name, value);
        secrets.add(value.substring(value.lastIndexOf(' ') + 1));
    }

    private static URI parse(String url) {
        String problem = "It is not a URL like https://host/path. In a user or password, write characters such as"
                + " @ / # % and space percent-encoded.";
        try {
            URI uri = new URI(url.strip());
            boolean http = "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
            if (http
                    && uri.getHost() == null
                    && String.valueOf(uri.getRawAuthority()).matches("(.*@)?[^@:]*_[^@:]*(:\\d+)?")) {
                throw new IllegalArgumentException("Its host has an underscore, which Java's HTTP client does not take."
                        + " Give the host another name, such as a network alias.");
            }
            if (!http || uri.getHost() == null || uri.getPort() > 0xFFFF) {
                throw new IllegalArgumentException(problem);
            }
            return uri;
        } catch (URISyntaxException e) {
            // Its message repeats the URL.
            throw new IllegalArgumentException(problem);
        }
    }
}
