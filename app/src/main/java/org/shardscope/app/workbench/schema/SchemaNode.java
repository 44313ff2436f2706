package org.shardscope.app.workbench.schema;

import org.kordamp.ikonli.Ikon;

/**
 * A line of the schema tree.
 *
 * @param table empty for a keyspace, and for a note directly under one
 * @param description the detail at length
 */
record SchemaNode(Ikon icon, String name, String detail, String keyspace, String table, Role role, String description) {
    SchemaNode(Ikon icon, String name, String detail, String keyspace, String table, Role role) {
        this(icon, name, detail, keyspace, table, role, detail);
    }

    SchemaNode described(String brief, String whole) {
        return new SchemaNode(icon, name, brief, keyspace, table, role, whole);
    }

    enum Role {
        KEYSPACE,
        TABLE,
        COLUMN,
        /** Its {@code table} names its kind. */
        PROGRAM,
        OTHER
    }

    static SchemaNode note(Ikon icon, String name, String detail) {
        return new SchemaNode(icon, name, detail, "", "", Role.OTHER);
    }
}
