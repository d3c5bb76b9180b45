package io.sleepsync.benchmarks.model;

import io.sleepsync.Syncable;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.Base64;
import java.util.Random;

/** A document of 100 KB that does not compress. */
@Entity
@Syncable(path = "/x-rays", document = XRay.class)
public class XRay {

    @Id
    public long id;

    @Column(length = 100_000)
    public String content;

    public static XRay of(long n) {
        byte[] noise = new byte[75_000];
        new Random(n).nextBytes(noise);
        XRay xRay = new XRay();
        xRay.id = n;
        xRay.content = Base64.getEncoder().encodeToString(noise);
        return xRay;
    }
}
