package org.shardscope.engine.control.topology;

import com.google.common.io.ByteSource;
import com.google.common.io.Resources;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.VSchemaException;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.control.dump.UserFile;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.replicaset.TabletSettings;

/**
 * What a new cluster is made from.
 *
 * @param dump runs with {@code keyspace} selected
 * @param complete whether the lookup and sequence tables that the dump lacks are to be made, and each table put in the
 *     keyspaces that name it
 * @param shards of the keyspaces that are not to be split evenly
 */
public record Seed(
        String keyspace,
        VSchemaDocument vschemas,
        @Nullable Dump dump,
        boolean complete,
        Map<String, List<String>> shards) {
    private static final Set<String> RESERVED = Set.of(TabletSettings.SIDECAR, TabletSettings.SCRATCH);

    public Seed {
        checkName(keyspace);
        vschemas.keyspaces().keySet().forEach(Seed::checkName);
    }

    public static Seed sample() {
        String vschema = UserFile.read(sampleFile("vschema.json"), "the sample's VSchema");
        Dump dump = Dump.of("the sample", ByteSource.concat(sampleFile("schema.sql"), sampleFile("data.sql")), "shop");
        return new Seed("shop", VSchemaDocument.parse(vschema, "shop"), dump, false, Map.of());
    }

    public static Seed of(String keyspace, Path vschema, @Nullable Path schema) {
        VSchemaDocument vschemas = requireKeyspace(readVSchemas(vschema, keyspace), keyspace, vschema);
        return new Seed(
                keyspace,
                vschemas,
                schema == null ? null : Dump.read(schema, keyspace, null, _ -> {}),
                false,
                Map.of());
    }

    /** A lone VSchema gets the name {@code keyspace}. */
    public static VSchemaDocument readVSchemas(Path file, String keyspace) {
        try {
            return VSchemaDocument.parse(UserFile.read(file), keyspace);
        } catch (VSchemaException e) {
            throw new EngineException(file + ": " + e.getMessage(), e);
        }
    }

    public static VSchemaDocument requireKeyspace(VSchemaDocument vschemas, String keyspace, Path file) {
        Set<String> names = vschemas.keyspaces().keySet();
        if (!names.contains(keyspace)) {
            throw new EngineException(
                    "%s has no keyspace '%s'. It has: %s.".formatted(file, keyspace, String.join(", ", names)));
        }
        return vschemas;
    }

    /** Fails if its shards would be more than this machine can run. */
    public void requireRoom(@Nullable Integer replicas) {
        var _ = Layout.of(null, replicas, this);
    }

    /** Empty if there is no dump. */
    public String scriptDigest() {
        return dump == null ? "" : dump.digest();
    }

    public static void checkName(String name) {
        if (!name.matches("[A-Za-z0-9_][A-Za-z0-9_-]{0,47}")) {
            throw new EngineException("'" + name
                    + "' cannot name a keyspace. Use up to 48 ASCII letters, digits, underscores and dashes.");
        }
        if (Catalog.isSystemSchema(name) || RESERVED.contains(name.toLowerCase(Locale.ROOT))) {
            throw new EngineException(
                    "'" + name + "' cannot name a keyspace: each server has its own database of that name.");
        }
    }

    private static ByteSource sampleFile(String name) {
        return Resources.asByteSource(
                Resources.getResource(Seed.class, "/org/shardscope/engine/control/sample/" + name));
    }
}
