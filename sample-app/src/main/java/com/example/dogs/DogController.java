package com.example.dogs;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.springframework.data.domain.Sort;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/dogs")
@Transactional
class DogController {

    /** The owner is optional, and given by id. */
    record DogForm(
            @NotBlank @Size(max = 255) String name,
            @Size(max = 255) String breed,
            @PositiveOrZero Integer age,
            Long ownerId) {}

    private final DogRepository dogs;
    private final OwnerRepository owners;

    DogController(DogRepository dogs, OwnerRepository owners) {
        this.dogs = dogs;
        this.owners = owners;
    }

    @GetMapping
    List<Dog> list() {
        return dogs.findAll(Sort.by("id"));
    }

    @GetMapping("/{id}")
    Dog get(@PathVariable long id) {
        return dogs.findById(id).orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "No dog " + id));
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    Dog create(@Valid @RequestBody DogForm form) {
        return dogs.save(new Dog(form.name(), form.breed(), form.age(), owner(form.ownerId())));
    }

    @PutMapping("/{id}")
    Dog update(@PathVariable long id, @Valid @RequestBody DogForm form) {
        Dog dog = get(id);
        dog.update(form.name(), form.breed(), form.age(), owner(form.ownerId()));
        return dog;
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@PathVariable long id) {
        dogs.delete(get(id));
    }

    private Owner owner(Long id) {
        if (id == null) {
            return null;
        }
        return owners.findById(id)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.BAD_REQUEST, "No owner " + id));
    }
}
