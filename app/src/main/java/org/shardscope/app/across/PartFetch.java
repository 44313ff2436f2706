package org.shardscope.app.across;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.shardscope.client.schema.SchemaInspector;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;

/**
 * How one table's part is read from its connection and kept on the joining server.
 *
 * @param definition the columns of the copy, as CREATE TABLE takes them
 */
record PartFetch(CrossQuery.Part part, String select, List<String> names, List<CellForm> forms, String definition) {
    /** Reads the table's columns from {@code source}. */
    static PartFetch plan(CrossQuery.Part part, Query query, SqlSession source, JoiningServer joiner)
            throws SqlFailure {
        List<Column> fields = new SchemaInspector(source).table(part.table()).columns();
        boolean sameKind = ServerIdentity.of(source).isMariaDb() == joiner.isMariaDb();
        NeededData needs = new NeededData(
                query,
                part.database(),
                fields.stream()
                        .map(field -> field.name().toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet()));
        List<Column> used =
                fields.stream().filter(field -> needs.uses(field.name())).toList();
        StringJoiner items = new StringJoiner(", ");
        StringJoiner definition = new StringJoiner(", ");
        List<String> names = new ArrayList<>();
        List<CellForm> forms = new ArrayList<>();
        for (Column field : used) {
            String name = SqlSession.quoteName(field.name());
            Optional<String> foreign = foreign(field, sameKind, joiner);
            if (foreign.isPresent() && !needs.onlyShows(field.name())) {
                throw CrossSession.refusal(
                        "%s.%s has %s, which the joining server (%s) lacks. The query may select that column, but not compare, sort or compute with it."
                                .formatted(part, field.name(), foreign.get(), joiner.description()));
            }
            names.add(name);
            forms.add(CellForm.ofDataType(field.type()));
            items.add(forms.getLast() == CellForm.FLOAT ? CellForm.widenedWithSign(name) : name);
            String collation = foreign.isPresent() ? "utf8mb4_bin" : field.collation();
            definition.add(
                    name + " " + (foreign.isPresent() && field.type().equals("json") ? "longtext" : field.definition())
                            + (collation.isEmpty() ? "" : " COLLATE " + SqlSession.quoteName(collation))
                            + " NULL" + (field.invisible() ? " INVISIBLE" : ""));
        }
        if (used.isEmpty()) {
            items.add("1");
            names.add("_row");
            forms.add(CellForm.NUMBER);
            definition.add("_row TINYINT");
        }
        String where =
                needs.filter().map(filter -> " WHERE " + Printer.print(filter)).orElse("");
        return new PartFetch(
                part,
                "SELECT " + items + " FROM " + SqlSession.quoteName(part.table()) + where,
                names,
                forms,
                definition.toString());
    }

    /** MariaDB has no JSON type, and where it has MySQL's 0900 collations they are aliases with other weights. */
    private static Optional<String> foreign(Column field, boolean sameKind, JoiningServer joiner) {
        if (!sameKind && field.type().equals("json")) {
            return Optional.of("the type JSON");
        }
        boolean lacks = !field.collation().isEmpty()
                && (!joiner.has(field.collation())
                        || (!sameKind && field.collation().contains("_0900_")));
        return lacks ? Optional.of("the collation " + field.collation()) : Optional.empty();
    }
}
