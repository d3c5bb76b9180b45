package io.sleepsync.follow;

import io.sleepsync.store.Message;
import io.sleepsync.store.Outbox;
import io.sleepsync.wire.WebhookSecret;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * Posts a subscriber's messages as Standard Webhooks.
 *
 * @param permit throws if the subscriber may not be called now
 */
record Webhook(Subscriber subscriber, Outbox outbox, Duration timeout, Runnable permit) implements Target<Message> {

    /** Only the start of an error is ever shown. */
    private static final int ANSWER_BYTES = 4096;

    @Override
    public void accept(Batch<Message> batch, Delivery delivery) throws InterruptedException {
        Message message = batch.items().get(0);
        permit.run();
        outbox.put(message, delivery::guard);
        delivery.halt()
                .interruptibly(() ->
                        subscriber.callback().send("POST", "", headers(message), message.body(), timeout, ANSWER_BYTES))
                .orFail();
    }

    private Map<String, String> headers(Message message) {
        long now = Instant.now().getEpochSecond();
        Map<String, String> headers = new HashMap<>();
        headers.put("webhook-id", message.id());
        headers.put("webhook-timestamp", Long.toString(now));
        WebhookSecret secret = subscriber.secret();
        if (secret != null) {
            headers.put("webhook-signature", secret.sign(message.id(), now, message.body()));
        }
        if (message.startsOver()) {
            headers.put("Sleep-Resync", "true");
        }
        return headers;
    }
}
