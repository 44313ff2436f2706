package org.shardscope.app.schema.diff;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.Collations;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.DeclaredColumns;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;

/** Reads one column's definition into what it means, and into a text that declares no key and so can follow MODIFY. */
final class ColumnMeaning {
    private static final Map<String, List<String>> USUAL_SIZES = Map.of(
            "decimal",
            List.of("10", "0"),
            "char",
            List.of("1"),
            "binary",
            List.of("1"),
            "bit",
            List.of("1"),
            "datetime",
            List.of("0"),
            "timestamp",
            List.of("0"),
            "time",
            List.of("0"),
            "year",
            List.of("4"));

    private final ColumnSpec spec;
    private final Dialect dialect;
    private final List<DdlTerm> terms;
    private final List<DdlTerm> kept = new ArrayList<>();
    private final Map<String, String> traits = new TreeMap<>();
    private final List<List<DdlTerm>> checks = new ArrayList<>();
    private boolean json;

    /** {@code ownsChecks} on MariaDB, where a column's CHECK stays with it. MySQL makes it the table's. */
    ColumnMeaning(CreateTable.Part part, Dialect dialect, boolean ownsChecks) {
        spec = (ColumnSpec) part.element();
        this.dialect = dialect;
        terms = DdlTerm.of(part.sql(), dialect);
        json = spec.type().name().equals("json");
        kept.add(terms.getFirst());
        for (int i = 1; i < terms.size(); ) {
            i += read(i, ownsChecks);
        }
    }

    private String key(int index) {
        return index < terms.size() ? terms.get(index).key() : "";
    }

    /** Returns how many terms it has taken. */
    private int read(int at, boolean ownsChecks) {
        int length = 1;
        switch (key(at)) {
            case "primary", "unique", "key" -> {
                return 1;
            }
            case "references" -> {
                return terms.size();
            }
            case "serial" -> {
                kept.addAll(DdlTerm.of((at == 1 ? " bigint unsigned" : "") + " NOT NULL AUTO_INCREMENT", dialect));
                return at == 1 ? 1 : 3;
            }
            case "constraint", "check" -> {
                List<DdlTerm> rest = terms.subList(at, terms.size());
                length = DdlTerm.indexOf(rest, "(") + 1;
                length += key(at + length).equals("enforced")
                        ? 1
                        : key(at + length + 1).equals("enforced") ? 2 : 0;
                List<DdlTerm> check = rest.subList(0, length);
                if (spec.type().name().equals("longtext")
                        && DdlTerm.words(check)
                                .equals(List.of(
                                        "check", "json_valid", spec.name().toLowerCase(Locale.ROOT)))) {
                    json = true;
                    kept.subList(1, key(2).equals("character") ? 7 : key(2).equals("collate") ? 4 : 2)
                            .clear();
                    kept.addAll(1, DdlTerm.of(" json", dialect));
                    return length;
                }
                if (!ownsChecks) {
                    checks.add(check);
                    return length;
                }
                traits.put("check", Spelling.ofExpression(check.getLast().sql(), dialect));
            }
            case "comment", "srid" -> {
                length = 2;
                traits.compute(
                        key(at), (_, _) -> Strings.emptyToNull(terms.get(at + 1).value()));
            }
            case "update", "zerofill", "compressed", "stored" -> traits.put(key(at), "");
            case "persistent" -> traits.put("stored", "");
            default -> {}
        }
        kept.addAll(terms.subList(at, at + length));
        return length;
    }

    /** Those that belong to the table. */
    List<List<DdlTerm>> checks() {
        return checks;
    }

    boolean isVirtual() {
        return spec.generatedSql() != null && !traits.containsKey("stored");
    }

    /** With its collation, which decides what the column can hold. */
    String type(DeclaredColumns table) {
        if (json) {
            return "json";
        }
        Column declared = table.column(spec, false);
        String collation = requireNonNullElse(declared.collation(), "").replace("utf8_", "utf8mb3_");
        String name = spec.type().name();
        List<String> sizes = new ArrayList<>(spec.type().arguments());
        List<String> usual = USUAL_SIZES.getOrDefault(name, List.of());
        sizes.addAll(usual.subList(Math.min(sizes.size(), usual.size()), usual.size()));
        if (name.endsWith("int")
                && !traits.containsKey("zerofill")
                && !(name.equals("tinyint")
                        && sizes.equals(List.of("1"))
                        && !spec.type().unsigned())) {
            sizes.clear();
        } else if ((name.equals("text") || name.equals("blob")) && !sizes.isEmpty()) {
            long bytes = Long.parseLong(sizes.removeFirst())
                    * Collations.of(table.server())
                            .byName(collation)
                            .map(known -> known.characterSet().maxBytesPerCharacter())
                            .orElse(1);
            name = (bytes < 1 << 8 ? "tiny" : bytes < 1 << 16 ? "" : bytes < 1 << 24 ? "medium" : "long") + name;
        }
        if (collation.equals("binary") && (name.endsWith("char") || name.endsWith("text"))) {
            name = name.replace("char", "binary").replace("text", "blob");
            collation = "";
        }
        return name
                + sizes.stream().map(SqlSession::quoteText).toList()
                + (spec.type().unsigned() ? " unsigned " : " ")
                + collation;
    }

    TablePart part(DeclaredColumns table, boolean inPrimaryKey) {
        String generated = spec.generatedSql();
        List<Object> meaning = List.of(
                spec.name(),
                type(table),
                spec.nullable() && !inPrimaryKey,
                Spelling.ofDefault(spec.defaultSql(), spec.type().name(), dialect),
                spec.autoIncrement(),
                spec.invisible(),
                generated == null ? "" : Spelling.ofExpression(generated, dialect),
                traits);
        return new TablePart(
                spec,
                spec.name(),
                meaning.toString(),
                DdlTerm.text(kept),
                generated == null ? List.of() : DdlTerm.words(DdlTerm.of(generated, dialect)));
    }
}
