package org.shardscope.app.workbench.schema;

import java.util.stream.Stream;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;

/** What a plain server runs by itself, or when it is called. */
enum StoredProgram {
    PROCEDURE(
            "Procedures",
            2,
            "ROUTINE_NAME, '' FROM information_schema.ROUTINES WHERE ROUTINE_TYPE = 'PROCEDURE' AND ROUTINE_SCHEMA"),
    FUNCTION(
            "Functions",
            2,
            "ROUTINE_NAME, DTD_IDENTIFIER FROM information_schema.ROUTINES WHERE ROUTINE_TYPE = 'FUNCTION' AND ROUTINE_SCHEMA"),
    TRIGGER(
            "Triggers",
            2,
            "TRIGGER_NAME, CONCAT_WS(' ', LOWER(ACTION_TIMING), LOWER(EVENT_MANIPULATION), 'on', EVENT_OBJECT_TABLE) FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA"),
    EVENT(
            "Events",
            3,
            "EVENT_NAME, CONCAT_WS(', ', LOWER(CONCAT('every ', INTERVAL_VALUE, ' ', INTERVAL_FIELD)), EXECUTE_AT, LOWER(STATUS)) FROM information_schema.EVENTS WHERE EVENT_SCHEMA");

    private final String title;
    private final int definitionColumn;
    private final String listing;

    StoredProgram(String title, int definitionColumn, String listing) {
        this.title = title;
        this.definitionColumn = definitionColumn;
        this.listing = listing;
    }

    String title() {
        return title;
    }

    Stream<SchemaNode> in(SchemaCatalog catalog, String database) throws SqlFailure {
        return catalog
                .read("SELECT " + listing + " = " + SqlSession.quoteText(database) + " ORDER BY 1" + TextRows.NO_LIMIT)
                .stream()
                .map(row -> new SchemaNode(
                        Feather.CODE, row.get(0), row.get(1), database, name(), SchemaNode.Role.PROGRAM));
    }

    /** As a script, since its body may hold semicolons. */
    String definition(SchemaCatalog catalog, String database, String name) throws SqlFailure {
        String sql = catalog.read("SHOW CREATE " + name() + " " + SchemaCatalog.qualified(database, name))
                .getFirst()
                .get(definitionColumn);
        if (sql.isEmpty()) {
            throw new SqlFailure("This account may not read the body of " + name + ".", 0, false);
        }
        return "DELIMITER ;;\n" + sql + "\n;;\nDELIMITER ;\n";
    }
}
