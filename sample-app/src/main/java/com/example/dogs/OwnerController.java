package com.example.dogs;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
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
@RequestMapping("/owners")
@Transactional
class OwnerController {

    record OwnerForm(@NotBlank @Size(max = 255) String name) {}

    private final OwnerRepository owners;
    private final DogRepository dogs;

    OwnerController(OwnerRepository owners, DogRepository dogs) {
        this.owners = owners;
        this.dogs = dogs;
    }

    @GetMapping
    List<Owner> list() {
        return owners.findAll(Sort.by("id"));
    }

    @GetMapping("/{id}")
    Owner get(@PathVariable long id) {
        return owners.findById(id)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "No owner " + id));
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    Owner create(@Valid @RequestBody OwnerForm form) {
        return owners.save(new Owner(form.name()));
    }

    @PutMapping("/{id}")
    Owner update(@PathVariable long id, @Valid @RequestBody OwnerForm form) {
        Owner owner = get(id);
        owner.rename(form.name());
        return owner;
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@PathVariable long id) {
        if (dogs.existsByOwnerId(id)) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "Owner " + id + " still has dogs");
        }
        owners.delete(get(id));
    }
}
