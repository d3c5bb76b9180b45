package io.sleepsync.wire;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A key for signatures as Standard Webhooks defines them. It has no {@code toString} that could show it in a log. */
public final class WebhookSecret {

    private static final String PREFIX = "whsec_";
    private static final String ALGORITHM = "HmacSHA256";
    private static final int MIN_BYTES = 24;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] key;

    private WebhookSecret(byte[] key) {
        this.key = key;
    }

    public static WebhookSecret generate() {
        byte[] key = new byte[32];
        RANDOM.nextBytes(key);
        return new WebhookSecret(key);
    }

    /** The prefix is optional, as it is for the receivers' libraries. A refusal never repeats the text. */
    public static WebhookSecret parse(String text) {
        String stripped = text.strip();
        byte[] key;
        try {
            key = Base64.getDecoder().decode(stripped.substring(stripped.startsWith(PREFIX) ? PREFIX.length() : 0));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the secret is not " + PREFIX + " followed by Base64");
        }
        if (key.length < MIN_BYTES) {
            throw new IllegalArgumentException(
                    "the secret has " + key.length + " bytes, and needs at least " + MIN_BYTES);
        }
        return new WebhookSecret(key);
    }

    public String reveal() {
        return PREFIX + Base64.getEncoder().encodeToString(key);
    }

    /** The value of the {@code webhook-signature} header. */
    public String sign(String messageId, long epochSeconds, byte[] body) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            mac.update((messageId + "." + epochSeconds + ".").getBytes(StandardCharsets.UTF_8));
            return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has " + ALGORITHM, e);
        }
    }
}
