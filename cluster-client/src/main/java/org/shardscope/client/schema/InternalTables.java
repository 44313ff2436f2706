package org.shardscope.client.schema;

import java.util.Set;
import java.util.regex.Pattern;

/** Tells what a cluster keeps for itself from what is its users'. */
public final class InternalTables {
    /**
     * The copies and leftovers of online schema changes. Since Vitess 20 they have a three-letter purpose, a UUID and a
     * time. The other two forms are Vitess 19's, and outlive an upgrade.
     */
    private static final Pattern TABLE = Pattern.compile("_vt_[a-zA-Z0-9]{3}_[0-9a-f]{32}_\\d{14}_"
            + "|_vt_(?i:hold|purge|evac|drop)_[0-9a-f]{32}_\\d{14}"
            + "|_[0-9a-f_]{36}_\\d{14}_(vrepl|gho|ghc|del|new)");

    /** Vitess's sidecar, and where the local cluster gathers rows and changes tables online. */
    private static final Set<String> DATABASES = Set.of("_vt", "_vt_gather", "_vt_shadow", "_vt_retired");

    private InternalTables() {}

    public static boolean isInternal(String table) {
        return TABLE.matcher(table).matches();
    }

    public static boolean isInternalDatabase(String database) {
        return DATABASES.contains(database);
    }
}
