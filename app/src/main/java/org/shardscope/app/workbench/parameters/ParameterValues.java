package org.shardscope.app.workbench.parameters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.app.ui.form.Prompt;
import org.shardscope.app.ui.form.Proposal;
import org.shardscope.app.workbench.schema.SchemaSource;
import org.shardscope.app.workbench.text.SqlStatement;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.JsonStore;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;

/** Asks for the values of a run's placeholders, and remembers them for the connection. Call it on the JavaFX thread. */
public final class ParameterValues {
    private static final System.Logger LOG = System.getLogger(ParameterValues.class.getName());
    private static final JsonStore<Stored> STORE = JsonStore.of("version", 1, Stored.class);
    private static final int REMEMBERED = 500;
    private static final int READ_AT_ONCE = 100_000;

    /** The last used comes last. */
    private record Stored(LinkedHashMap<String, String> values) {
        Stored {
            requireNonNull(values);
        }
    }

    /** A name has one value in all statements. A {@code ?} has its own, which {@code key} ties to its statement's text. */
    private record Use(Slot slot, String key, Optional<TableStructure.Column> column) {}

    private record Template(SqlStatement statement, List<Use> uses, boolean secret) {}

    private final ScreenContext context;
    private final SchemaSource schema;
    private final Path file;

    /** With those that are too secret for the file. */
    private final Map<String, String> known = new ConcurrentHashMap<>();

    public ParameterValues(ScreenContext context, SchemaSource schema, Path folder) {
        this.context = context;
        this.schema = schema;
        file = folder.resolve("parameters.json");
    }

    /** Statements without a placeholder go on at once. If the user cancels, none does. */
    public void bind(
            List<SqlStatement> statements, Dialect dialect, String keyspace, Consumer<List<SqlStatement>> then) {
        boolean brief = statements.stream()
                        .mapToLong(statement -> statement.sql().length())
                        .sum()
                < READ_AT_ONCE;
        if (brief
                && statements.stream()
                        .allMatch(statement -> Slot.in(statement.sql(), dialect).isEmpty())) {
            then.accept(statements);
            return;
        }
        context.tasks()
                .run(
                        () -> {
                            recall();
                            Map<String, Integer> repeats = new HashMap<>();
                            return statements.stream()
                                    .map(statement -> template(
                                            statement,
                                            repeats.merge(statement.sql(), 1, Integer::sum),
                                            dialect,
                                            keyspace))
                                    .toList();
                        },
                        templates -> {
                            if (templates.stream()
                                    .allMatch(template -> template.uses().isEmpty())) {
                                then.accept(statements);
                            } else {
                                context.dialogs().propose(ask(templates, then));
                            }
                        },
                        failure -> context.dialogs().error("The statement was not run", failure));
    }

    private Template template(SqlStatement statement, int repeat, Dialect dialect, String keyspace) {
        String sql = statement.sql();
        List<Slot> slots = Slot.in(sql, dialect);
        List<TableStructure> tables = slots.isEmpty() ? List.of() : tables(sql, dialect, keyspace);
        String fingerprint =
                Hashing.farmHashFingerprint64().hashString(sql, UTF_8).toString();
        List<Use> uses = new ArrayList<>();
        for (Slot slot : slots) {
            String key = slot.place().name().isEmpty()
                    ? "?" + fingerprint + "." + repeat + "." + uses.size()
                    : ":" + slot.place().name();
            uses.add(new Use(
                    slot,
                    key,
                    tables.stream()
                            .flatMap(table -> table.column(slot.column()).stream())
                            .max(Comparator.comparing(TableStructure.Column::isText))));
        }
        String withText = sql + "\n''";
        return new Template(
                statement,
                uses,
                !slots.isEmpty() && !Secrets.hideAllThatMayBeSecret(withText).equals(withText));
    }

    private List<TableStructure> tables(String sql, Dialect dialect, String keyspace) {
        List<TableStructure> tables = new ArrayList<>();
        for (TableExpression.Table table : ParsedSql.of(Placeholders.fill(sql, Map.of()), dialect)
                .tree()
                .map(tree -> Rewriter.find(tree, TableExpression.Table.class))
                .orElse(List.of())) {
            try {
                tables.add(schema.details(
                                requireNonNullElse(table.name().schema(), keyspace),
                                table.name().name())
                        .structure());
            } catch (SqlFailure e) {
                LOG.log(Level.DEBUG, "A table's types stay unknown", e);
            }
        }
        return tables;
    }

    private Proposal ask(List<Template> templates, Consumer<List<SqlStatement>> then) {
        FormModel form = new FormModel("Values for the parameters", "Run").harmless();
        String hint = "Type each value as it is, or NULL. Quotes make text of anything, as in '42'.";
        form.explain(() -> hint);
        Map<String, FormField.Text> fields = new LinkedHashMap<>();
        for (Use use :
                templates.stream().flatMap(template -> template.uses().stream()).toList()) {
            String name = use.slot().place().name();
            String label = name.isEmpty()
                    ? (fields.size() + 1 + ". "
                                    + (use.slot().place().inLimit()
                                            ? "limit"
                                            : use.slot().column()))
                            .strip()
                    : ":" + name;
            String prompt = use.slot().list()
                    ? "Values, with commas between"
                    : use.column().map(TableStructure.Column::definition).orElse("");
            String id = "parameter-" + (fields.size() + 1);
            fields.computeIfAbsent(use.key(), key -> form.text(id, label, known.getOrDefault(key, ""), prompt));
        }
        return new Prompt(form, () -> {
            List<SqlStatement> bound = new ArrayList<>();
            StringJoiner shown = new StringJoiner(";\n");
            for (Template template : templates) {
                bound.add(bound(template, fields));
                if (!template.uses().isEmpty()) {
                    shown.add(bound.getLast().sql());
                }
            }
            return new Prompt.Answer(new Proposal.Preview("Run", hint, List.of(), shown.toString()), () -> {
                remember(templates, fields);
                then.accept(bound);
            });
        });
    }

    private static SqlStatement bound(Template template, Map<String, FormField.Text> fields) throws InvalidEntry {
        SqlStatement typed = template.statement();
        StringBuilder sql = new StringBuilder();
        int copied = 0;
        for (Use use : template.uses()) {
            FormField.Text field = requireNonNull(fields.get(use.key()));
            field.require(!field.get().isEmpty(), "");
            Placeholders.Place place = use.slot().place();
            sql.append(typed.sql(), copied, place.start());
            // A value must not join the word or the string beside it.
            sql.append(" (,=<>\n".indexOf(sql.charAt(sql.length() - 1)) < 0 ? " " : "")
                    .append(use.slot().sql(field.get(), use.column()))
                    .append(
                            place.end() < typed.sql().length()
                                            && " ),\n".indexOf(typed.sql().charAt(place.end())) < 0
                                    ? " "
                                    : "");
            copied = place.end();
        }
        String text = sql.append(typed.sql(), copied, typed.sql().length()).toString();
        return new SqlStatement(text, typed.start(), typed.vertical(), template.secret() ? typed.sql() : text);
    }

    private void recall() {
        try {
            STORE.read(file)
                    .ifPresent(stored -> stored.values()
                            .forEach((key, value) -> known.putIfAbsent(key, requireNonNullElse(value, ""))));
        } catch (IOException e) {
            LOG.log(Level.WARNING, "The last values of parameters cannot be read", e);
        }
    }

    private void remember(List<Template> templates, Map<String, FormField.Text> fields) {
        Map<String, String> kept = new LinkedHashMap<>();
        fields.forEach((key, field) -> kept.put(key, field.get()));
        known.putAll(kept);
        templates.stream()
                .filter(Template::secret)
                .flatMap(template -> template.uses().stream())
                .map(Use::key)
                .forEach(kept::remove);
        context.tasks()
                .run(
                        () -> {
                            Folders.createPrivate(requireNonNull(file.getParent()));
                            STORE.update(file, stored -> {
                                LinkedHashMap<String, String> values =
                                        stored.map(Stored::values).orElseGet(LinkedHashMap::new);
                                kept.forEach(values::putLast);
                                while (values.size() > REMEMBERED) {
                                    values.pollFirstEntry();
                                }
                                return new Stored(values);
                            });
                            return file;
                        },
                        _ -> {},
                        failure -> LOG.log(
                                Level.WARNING, "The values of parameters are kept only until the app closes", failure));
    }
}
