package io.sleepsync.sparql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sleepsync.store.SetupException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** One URL of the store, with its credentials kept apart so that it can be logged. */
public final class Endpoint {

    private final URI url;
    private final @Nullable String authorization;

    /** The credentials may also be part of the URL. The setting's name is for error messages. */
    public Endpoint(String setting, String url, @Nullable String user, @Nullable String password) {
        URI given = parse(setting, url.strip());
        String credentials =
                user == null || user.isBlank() ? given.getUserInfo() : user + ":" + (password == null ? "" : password);
        this.url = URI.create(
                given.toString().replaceFirst("^(\\w+://)[^/?#]*@", "$1").replaceFirst("#.*", ""));
        this.authorization =
                credentials == null ? null : "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    }

    private Endpoint(URI url, @Nullable String authorization) {
        this.url = url;
        this.authorization = authorization;
    }

    /** This endpoint, with the other's credentials if it has none of its own. */
    public Endpoint orAs(Endpoint other) {
        return authorization == null ? new Endpoint(url, other.authorization) : this;
    }

    /** The parameters are URL-encoded, and may be empty. */
    HttpRequest.Builder request(String parameters) {
        String separator = url.getRawQuery() == null ? "?" : "&";
        HttpRequest.Builder request =
                HttpRequest.newBuilder(parameters.isEmpty() ? url : URI.create(url + separator + parameters));
        return authorization == null ? request : request.header("Authorization", authorization);
    }

    @Override
    public String toString() {
        return url.getScheme() + "://" + url.getRawAuthority() + url.getRawPath();
    }

    private static URI parse(String setting, String text) {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            // The exception's own message would show the password.
            throw notAUrl(setting, e.getReason());
        }
        if (!"http".equalsIgnoreCase(url.getScheme()) && !"https".equalsIgnoreCase(url.getScheme())) {
            throw notAUrl(setting, "it does not start with http:// or https://");
        }
        if (url.getHost() == null) {
            throw notAUrl(setting, "it has no valid host name (letters, digits, dots and hyphens)");
        }
        return url;
    }

    private static SetupException notAUrl(String setting, String reason) {
        return new SetupException(
                setting + " is not a usable URL: " + reason + ".",
                "Give the store's endpoint, such as http://localhost:3030/data/sparql.");
    }
}
