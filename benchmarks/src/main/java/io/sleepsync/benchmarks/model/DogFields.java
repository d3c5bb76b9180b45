package io.sleepsync.benchmarks.model;

import jakarta.persistence.MappedSuperclass;
import org.hibernate.envers.Audited;

/** With an id, the standard document: 10 fields and about 270 bytes of JSON. */
@Audited
@MappedSuperclass
public abstract class DogFields {

    private static final String NOTES =
            "Friendly with children and other dogs, afraid of thunder, needs two long walks a day and a grain-free diet, no. ";

    /** Inserts the rows ? to ? into the table of {@link Dog}, with the values that {@link #fill} gives them. */
    public static final String INSERT_SERIES =
            "insert into dog (id, name, breed, color, keeper, city, notes, age, weight, vaccinated)"
                    + " select n, 'Dog ' || n, 'Breed ' || n % 200, 'Color ' || n % 12, 'Keeper ' || n % 5000,"
                    + " 'City ' || n % 300, '" + NOTES + "' || n, n % 15, 5 + n % 40 * 0.5, n % 2 = 0"
                    + " from generate_series(?, ?) n";

    public String name;
    public String breed;
    public String color;
    public String keeper;
    public String city;
    public String notes;
    public int age;
    public double weight;
    public boolean vaccinated;

    final void fill(long n) {
        name = "Dog " + n;
        breed = "Breed " + n % 200;
        color = "Color " + n % 12;
        keeper = "Keeper " + n % 5000;
        city = "City " + n % 300;
        notes = NOTES + n;
        age = (int) (n % 15);
        weight = 5 + (n % 40) * 0.5;
        vaccinated = n % 2 == 0;
    }
}
