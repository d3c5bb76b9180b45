package io.sleepsync.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares text only; nothing is called. */
class AllowedCallbacksTest {

    private final AllowedCallbacks allowed =
            new AllowedCallbacks(List.of(" HTTP://A.example/hook ", "https://b.example:8443"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://a.example/hook",
                "http://a.example:80/hook/",
                "http://A.EXAMPLE/hook/dogs?token=1",
                "https://b.example:8443",
                "https://b.example:8443/any/é"
            })
    void allowsWhatGoesOnFromAPrefix(String callback) {
        assertThat(allowed.allows(AllowedCallbacks.parse(callback))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://a.example/hooks",
                "http://a.example/",
                "http://a.example?/hook",
                "https://a.example/hook",
                "http://a.example:81/hook",
                "http://a.example.c.example/hook",
                "http://c.example/#http://a.example/hook",
                "https://b.example",
                "https://b.example:844"
            })
    void refusesWhatOnlyLooksAlike(String callback) {
        assertThat(allowed.allows(AllowedCallbacks.parse(callback))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "a.example/hook",
                "ftp://a.example/hook",
                "http://a.example@c.example/hook",
                "http://a.example:99999/hook",
                "http://a.example/hook/../admin",
                "http://a.example/hook/..;/admin",
                "http://a.example/hook/%2E%2e/admin",
                "http://a.example/hook/..%2fadmin",
                "http://a.example/hook\\..\\admin",
                "http://a.example/hook\r\nX: y"
            })
    void rejectsAmbiguousUrls(String callback) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AllowedCallbacks.parse(callback))
                .withMessageStartingWith("the URL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://a.example/*", "http://a.example/?x=1", "http://*.example/"})
    void rejectsPrefixesThatWouldNotDoWhatTheySay(String prefix) {
        assertThatIllegalArgumentException().isThrownBy(() -> new AllowedCallbacks(List.of(prefix)));
    }
}
