package io.sleepsync.writes;

import io.sleepsync.Syncable;
import jakarta.persistence.Access;
import jakarta.persistence.AccessType;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.Converter;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapKeyEnumerated;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.PostLoad;
import jakarta.persistence.Table;
import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.annotations.Any;
import org.hibernate.annotations.AnyDiscriminatorValue;
import org.hibernate.annotations.AnyKeyJavaClass;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.NaturalId;
import org.hibernate.type.SqlTypes;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Mappings that grown apps have. */
final class Shop {

    enum Size {
        S,
        M,
        L,
        XL,
        XXL
    }

    interface Subject {}

    @Entity(name = "Customer")
    @Syncable(
            embeds = {"invoices", "lines"},
            document = CustomerView.class)
    public static class Customer implements Subject {
        @Id
        public long id;

        @NaturalId
        public String code;

        @OneToMany(mappedBy = "customer")
        public Set<Invoice> invoices = new HashSet<>();

        @OneToMany(mappedBy = "customer")
        public Set<Line> lines = new HashSet<>();

        @OneToMany
        @JoinColumn(name = "customer_id")
        public Set<Call> calls = new HashSet<>();

        @OneToMany
        @JoinColumn(name = "customer_id", insertable = false, updatable = false)
        public Set<Visit> visits = new HashSet<>();
    }

    record CustomerView(List<Total> invoices, List<Total> lines, List<Long> calls, List<Long> visits) {}

    record Total(int total) {}

    /** The association only reads the column that a plain attribute writes. */
    @Entity(name = "Invoice")
    public static class Invoice {
        @Id
        public long id;

        @Column(name = "customer_id")
        public Long customerId;

        @ManyToOne
        @JoinColumn(name = "customer_id", insertable = false, updatable = false)
        public Customer customer;

        public int total;
    }

    @Embeddable
    public record LineId(@Column(name = "customer_id") long customerId, int place) implements Serializable {}

    @Entity(name = "Line")
    public static class Line {
        @EmbeddedId
        public LineId id;

        @ManyToOne
        @JoinColumn(name = "customer_id", insertable = false, updatable = false)
        public Customer customer;

        public int total;
    }

    /** Both sides own the column. */
    @Entity(name = "PhoneCall")
    public static class Call {
        @Id
        public long id;

        @ManyToOne
        @JoinColumn(name = "customer_id")
        public Customer customer;
    }

    @Entity(name = "Visit")
    public static class Visit {
        @Id
        public long id;

        @Column(name = "customer_id")
        public Long customerId;
    }

    @Entity(name = "Fan")
    @Syncable(document = Fan.class)
    public static final class Fan {
        @Id
        public long id;

        @ManyToMany
        @JoinTable(
                name = "follows",
                joinColumns = @JoinColumn(name = "fan"),
                inverseJoinColumns = @JoinColumn(name = "idol"))
        public Set<Fan> idols = new HashSet<>();

        @ManyToMany
        @JoinTable(
                name = "follows",
                joinColumns = @JoinColumn(name = "idol"),
                inverseJoinColumns = @JoinColumn(name = "fan"))
        public Set<Fan> fans = new HashSet<>();
    }

    @Entity(name = "Profile")
    @Syncable(document = Profile.class)
    public static class Profile {
        @Id
        public Long id;

        @MapsId
        @OneToOne
        public Customer customer;

        @ManyToOne
        @JoinColumn(name = "sponsor", referencedColumnName = "code")
        public Customer sponsor;
    }

    @Entity(name = "Account")
    @Syncable(document = Account.class)
    public static class Account {
        @Id
        @OneToOne
        public Customer customer;

        public int points;
    }

    @Embeddable
    public static class RatingId implements Serializable {
        private static final long serialVersionUID = 1;

        @ManyToOne
        public Customer customer;

        public int place;
    }

    @Entity(name = "Rating")
    @Syncable(document = Rating.class)
    public static class Rating {
        @EmbeddedId
        public RatingId id = new RatingId();

        @ElementCollection
        public Set<String> words = new HashSet<>();
    }

    public record VoteId(long customer, int place) implements Serializable {}

    @Entity(name = "Vote")
    @Syncable(document = Vote.class)
    @IdClass(VoteId.class)
    public static class Vote {
        @Id
        @ManyToOne
        public Customer customer;

        @Id
        public int place;
    }

    /** Its id is composite, and only a subclass has the association that it embeds. */
    @Entity(name = "Sale")
    @Syncable(document = Sale.class, embeds = "invoice")
    public static class Sale {
        @EmbeddedId
        public LineId id = new LineId(1, 1);
    }

    @Entity(name = "BilledSale")
    public static class BilledSale extends Sale {
        @ManyToOne
        public Invoice invoice;

        public int getTotal() {
            return invoice.total;
        }
    }

    public record Sku(String text) implements Serializable {}

    @Converter(autoApply = true)
    public static class SkuText implements AttributeConverter<Sku, String> {
        @Override
        public String convertToDatabaseColumn(Sku sku) {
            return sku.text();
        }

        @Override
        public Sku convertToEntityAttribute(String text) {
            return new Sku(text);
        }
    }

    @Embeddable
    public record ReadingId(
            Sku sku, @Enumerated(EnumType.STRING) Size fit, Instant taken, Timestamp stored) implements Serializable {}

    @Entity(name = "Reading")
    @Syncable(document = Reading.class)
    public static class Reading {
        @EmbeddedId
        public ReadingId id;
    }

    @Entity(name = "Fit")
    @Syncable(document = Fit.class)
    public static class Fit {
        @Id
        @Enumerated(EnumType.STRING)
        public Size id;
    }

    @Entity(name = "Coin")
    @Syncable(document = Coin.class)
    public static class Coin {
        @Id
        @Column(precision = 6, scale = 2)
        public BigDecimal id;
    }

    @Embeddable
    @Access(AccessType.FIELD)
    public static class Label {
        public String title = "label";

        @ElementCollection
        @CollectionTable(name = "label_words")
        @OrderColumn
        public List<String> words = new ArrayList<>();
    }

    @Entity(name = "Product")
    @Table(name = "`Order Item`")
    @Syncable(document = Product.class)
    public static class Product {
        private long id;
        private Label label = new Label();
        private String story;
        private Map<String, Integer> extras;
        private Map<Size, Integer> stock = new HashMap<>();

        @Id
        public long getId() {
            return id;
        }

        public void setId(long id) {
            this.id = id;
        }

        @Embedded
        public Label getLabel() {
            return label;
        }

        public void setLabel(Label label) {
            this.label = label;
        }

        @Lob
        public String getStory() {
            return story;
        }

        public void setStory(String story) {
            this.story = story;
        }

        @JdbcTypeCode(SqlTypes.JSON)
        public Map<String, Integer> getExtras() {
            return extras;
        }

        public void setExtras(Map<String, Integer> extras) {
            this.extras = extras;
        }

        @ElementCollection
        @CollectionTable(name = "stock")
        @MapKeyEnumerated(EnumType.STRING)
        public Map<Size, Integer> getStock() {
            return stock;
        }

        public void setStock(Map<Size, Integer> stock) {
            this.stock = stock;
        }
    }

    @MappedSuperclass
    public static class About {
        @Id
        public long id;

        @Any
        @AnyKeyJavaClass(Long.class)
        @AnyDiscriminatorValue(discriminator = "c", entity = Customer.class)
        @Column(name = "subject_type")
        @JoinColumn(name = "subject_id")
        public Subject subject;
    }

    @Entity(name = "Remark")
    @Syncable(document = Remark.class)
    public static class Remark extends About {}

    /** No route shows it, so its feed has ids only. */
    @Entity(name = "Flag")
    @Syncable
    public static class Flag extends About {}

    @RestController
    public static class Home {
        @GetMapping("/")
        String home() {
            return "shop";
        }
    }

    /** Loading one of them overflows the stack, as generated hash codes over a cycle do. */
    @Entity(name = "Knot")
    @Syncable(document = Knot.class)
    public static class Knot {
        @Id
        public long id;

        @PostLoad
        void untie() {
            if (id == 13) {
                throw new StackOverflowError();
            }
        }
    }

    private Shop() {}
}
