package io.sleepsync.wire;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The URL prefixes that callers may have us post to. Scheme, host and port must be equal, and the path must go on from
 * the prefix's at a slash, so that {@code http://a.example/hook} allows neither {@code a.example.org} nor
 * {@code /hooks}.
 */
public final class AllowedCallbacks {

    private static final int MAX_LENGTH = 2000;

    /** What servers may read as a step out of the prefix: dot segments, and encoded dots, slashes and percent signs. */
    private static final Pattern AMBIGUOUS_PATH = Pattern.compile("(?i)/\\.\\.?(/|;|$)|%(2e|2f|5c|25|3b|00)");

    private final List<URI> prefixes;

    /** Throws {@link IllegalArgumentException} for a prefix that is none. */
    public AllowedCallbacks(List<String> prefixes) {
        this.prefixes = prefixes.stream().map(AllowedCallbacks::parse).toList();
        if (this.prefixes.stream()
                .anyMatch(prefix ->
                        prefix.getRawQuery() != null || prefix.getRawPath().contains("*"))) {
            throw new IllegalArgumentException("a prefix can have no query and no wildcard");
        }
    }

    public boolean isEmpty() {
        return prefixes.isEmpty();
    }

    /** The callback comes from {@link #parse}. */
    public boolean allows(URI callback) {
        return prefixes.stream().anyMatch(prefix -> asFolder(callback).startsWith(asFolder(prefix)));
    }

    /**
     * A caller's URL in the one spelling that is compared, stored and called. Throws {@link IllegalArgumentException}
     * with the cause, but without the URL, which may hold a token.
     */
    public static URI parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("the URL is longer than " + MAX_LENGTH + " characters");
        }
        URI url;
        try {
            url = new URI(new URI(text.strip()).toASCIIString());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("the URL is malformed (" + e.getReason() + ")");
        }
        String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
        if (!scheme.matches("https?") || url.getHost() == null || url.getPort() > 65535) {
            throw new IllegalArgumentException("the URL must start with http:// or https:// and a valid host and port");
        }
        if (url.getRawUserInfo() != null) {
            throw new IllegalArgumentException("the URL must have no user or password");
        }
        if (AMBIGUOUS_PATH.matcher(url.getRawPath()).find()) {
            throw new IllegalArgumentException(
                    "the URL's path must have no . or .. segment, and no encoded . / \\ ; or %");
        }
        boolean usualPort = url.getPort() == -1 || url.getPort() == (scheme.equals("https") ? 443 : 80);
        return URI.create(scheme + "://" + url.getHost().toLowerCase(Locale.ROOT)
                + (usualPort ? "" : ":" + url.getPort())
                + (url.getRawPath().isEmpty() ? "/" : url.getRawPath())
                + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()));
    }

    private static String asFolder(URI url) {
        String path = url.getRawPath();
        return url.getScheme() + "://" + url.getRawAuthority() + (path.endsWith("/") ? path : path + "/");
    }
}
