package io.github.oidmint.testing;

import io.github.oidmint.registry.RegistrySchema;
import io.github.oidmint.registry.SchemaRegistry;
import java.util.Optional;

/** A registry that has no schema under any id or version. A test says what it has under a GUID. */
public abstract class GuidOnlyRegistry implements SchemaRegistry {
    @Override
    public Optional<RegistrySchema> findById(int id, String subjectHint) {
        return Optional.empty();
    }

    @Override
    public Optional<RegistrySchema> findByVersion(String subject, int version) {
        return Optional.empty();
    }
}
