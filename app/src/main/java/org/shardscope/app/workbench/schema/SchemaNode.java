package org.shardscope.app.workbench.schema;

import org.kordamp.ikonli.Ikon;

/**
 * A line of the schema tree.
 *
 * @param table empty for a keyspace, and for a note directly under one
 */
record SchemaNode(Ikon icon, String name, String detail, String keyspace, String table, Role role) {
    enum Role {
        KEYSPACE,
        TABLE,
        COLUMN,
        OTHER
    }

    static SchemaNode note(Ikon icon, String name, String detail) {
        return new SchemaNode(icon, name, detail, "", "", Role.OTHER);
    }
}
