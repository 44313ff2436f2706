package org.shardscope.engine.sql;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Statement.Access;
import org.shardscope.engine.sql.Statement.Begin;
import org.shardscope.engine.sql.Statement.CallProcedure;
import org.shardscope.engine.sql.Statement.Commit;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.Statement.Delete;
import org.shardscope.engine.sql.Statement.Describe;
import org.shardscope.engine.sql.Statement.Do;
import org.shardscope.engine.sql.Statement.Explain;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.sql.Statement.Kill;
import org.shardscope.engine.sql.Statement.LockTables;
import org.shardscope.engine.sql.Statement.Modifiers;
import org.shardscope.engine.sql.Statement.NextValues;
import org.shardscope.engine.sql.Statement.Other;
import org.shardscope.engine.sql.Statement.Release;
import org.shardscope.engine.sql.Statement.Rollback;
import org.shardscope.engine.sql.Statement.RollbackTo;
import org.shardscope.engine.sql.Statement.Savepoint;
import org.shardscope.engine.sql.Statement.SetTransaction;
import org.shardscope.engine.sql.Statement.SetVariables;
import org.shardscope.engine.sql.Statement.Show;
import org.shardscope.engine.sql.Statement.UnlockTables;
import org.shardscope.engine.sql.Statement.Update;
import org.shardscope.engine.sql.Statement.Use;
import org.shardscope.engine.sql.Statement.Vexplain;
import org.shardscope.engine.sql.TableExpression.Table;

/** Prints statements other than queries. */
final class StatementPrinter {
    private StatementPrinter() {}

    static SqlWriter statement(SqlWriter out, Statement statement) {
        return switch (statement) {
            case Query s -> QueryPrinter.query(out, s);
            case Insert s -> insert(out, s);
            case Update s -> update(out, s);
            case Delete s -> delete(out, s);
            case SetVariables s -> out.add("set ").list(s.settings(), setting -> setting(out, setting));
            case Statement.WithVariables s ->
                out.add("set statement ")
                        .list(s.settings(), setting -> {
                            Statement.Setting.Variable variable = (Statement.Setting.Variable) setting;
                            out.name(variable.variable().name()).add(" = ").expression(variable.value());
                        })
                        .add(" for ")
                        .add(Printer.print(s.statement()));
            case SetTransaction s -> setTransaction(out, s);
            case Use s ->
                s.target().isEmpty() ? out.add("use") : out.add("use ").name(s.target());
            case Begin s ->
                out.add("start transaction")
                        .addIf(s.consistentSnapshot(), " with consistent snapshot")
                        .addIf(s.consistentSnapshot() && s.access() != Access.UNSPECIFIED, ",")
                        .add(access(s.access()));
            case Commit s -> out.add("commit").addIf(s.chain(), " and chain").addIf(s.release(), " release");
            case Rollback s ->
                out.add("rollback").addIf(s.chain(), " and chain").addIf(s.release(), " release");
            case Savepoint s -> out.add("savepoint ").name(s.name());
            case RollbackTo s -> out.add("rollback to savepoint ").name(s.name());
            case Release s -> out.add("release savepoint ").name(s.name());
            case Describe s -> {
                out.add("describe ")
                        .add(
                                s.table().schema() == null
                                        ? Printer.quote(s.table().name())
                                        : Printer.print(s.table()));
                yield s.column() == null ? out : out.add(" ").name(s.column());
            }
            case Explain s ->
                statement(
                        out.add("explain ").add(s.options()).addIf(!s.options().isEmpty(), " "), s.statement());
            case Vexplain s ->
                statement(
                        out.add("vexplain ")
                                .words(s.comments())
                                .keyword(s.kind())
                                .add(" "),
                        s.statement());
            case Kill s ->
                out.add(s.queryOnly() ? "kill query " : "kill connection ").expression(s.connectionId());
            case LockTables s ->
                out.add("lock tables ")
                        .list(
                                s.locks(),
                                lock -> out.name(lock.table())
                                        .alias(lock.alias())
                                        .add(" ")
                                        .add(lock.mode()));
            case UnlockTables _ -> out.add("unlock tables");
            case NextValues s ->
                out.add("select next ")
                        .expression(s.count())
                        .add(" values from ")
                        .name(s.sequence());
            case Do s -> out.add("do ").expressions(s.expressions());
            case CallProcedure s ->
                out.add("call ")
                        .name(s.procedure())
                        .add("(")
                        .expressions(s.arguments())
                        .add(")");
            case Show s -> out.add(s.text());
            case Ddl s -> out.add(s.text());
            case Statement.Prepare s ->
                out.add("prepare " + Printer.identifier(s.name()) + " from ").expression(s.source());
            case Statement.Execute s ->
                out.add("execute " + Printer.identifier(s.name()) + (s.values().isEmpty() ? "" : " using "))
                        .expressions(s.values());
            case Statement.Deallocate s -> out.add("deallocate prepare " + Printer.identifier(s.name()));
            case Statement.Maintenance s -> out.add(s.text());
            case Statement.AlterMigration s -> out.add(s.text());
            case AlterVSchema s -> out.add(s.text());
            case LoadData s -> out.add(s.text());
            case Other s -> out.add(s.text());
        };
    }

    private static SqlWriter insert(SqlWriter out, Insert insert) {
        start(out, insert.replace() ? "replace " : "insert ", insert.modifiers())
                .add("into ")
                .name(insert.table().name());
        QueryPrinter.partitions(out, insert.table()).names(insert.columns()).add(" ");
        QueryPrinter.query(out, insert.source());
        if (insert.rowAlias() != null) {
            out.alias(insert.rowAlias().name()).names(insert.rowAlias().columns());
        }
        assignments(out.addIf(!insert.onDuplicate().isEmpty(), " on duplicate key update "), insert.onDuplicate());
        return returning(out, insert.returning());
    }

    private static SqlWriter update(SqlWriter out, Update update) {
        QueryPrinter.ctes(out, update.with().recursive(), update.with().list());
        QueryPrinter.tables(start(out, "update ", update.modifiers()), update.tables());
        return assignments(out.add(" set "), update.assignments())
                .clause(" where ", update.where())
                .orderAndLimit(update.orderBy(), update.limit());
    }

    private static SqlWriter delete(SqlWriter out, Delete delete) {
        QueryPrinter.ctes(out, delete.with().recursive(), delete.with().list());
        start(out, "delete ", delete.modifiers());
        if (delete.targets().isEmpty() && delete.from().getFirst() instanceof Table table) {
            // Here alone the alias comes before the partitions.
            QueryPrinter.partitions(out.add("from ").name(table.name()).alias(table.alias()), table);
        } else {
            QueryPrinter.tables(out.list(delete.targets(), out::name).add(" from "), delete.from());
        }
        return returning(
                out.clause(" where ", delete.where()).orderAndLimit(delete.orderBy(), delete.limit()),
                delete.returning());
    }

    private static SqlWriter start(SqlWriter out, String keyword, Modifiers modifiers) {
        return out.add(keyword).words(modifiers.comments()).words(modifiers.words());
    }

    private static SqlWriter assignments(SqlWriter out, List<Assignment> assignments) {
        return out.list(
                assignments,
                assignment -> out.expression(assignment.column()).add(" = ").expression(assignment.value()));
    }

    private static SqlWriter returning(SqlWriter out, List<SelectItem> items) {
        QueryPrinter.items(out.addIf(!items.isEmpty(), " returning "), items);
        return out;
    }

    private static void setting(SqlWriter out, Statement.Setting setting) {
        switch (setting) {
            case Statement.Setting.User s ->
                out.userVariable(s.name()).add(" = ").expression(s.value());
            case Statement.Setting.Variable s ->
                out.expression(s.variable()).add(" = ").expression(s.value());
            case Statement.Setting.Names s ->
                out.add("names ")
                        .add(nameOrDefault(s.charset()))
                        .addIf(s.collation() != null, " collate " + nameOrDefault(s.collation()));
            case Statement.Setting.CharacterSet s -> out.add("character set ").add(nameOrDefault(s.charset()));
        }
    }

    private static String nameOrDefault(@Nullable String name) {
        return name == null ? "default" : Printer.identifier(name);
    }

    private static SqlWriter setTransaction(SqlWriter out, SetTransaction set) {
        out.add("set ");
        if (set.scope() != SystemVariable.Scope.UNSPECIFIED) {
            out.keyword(set.scope()).add(" ");
        }
        out.add("transaction");
        if (set.isolation() != null) {
            out.add(" isolation level ")
                    .add(set.isolation().toLowerCase(Locale.ROOT).replace('-', ' '))
                    .addIf(set.access() != Access.UNSPECIFIED, ",");
        }
        return out.add(access(set.access()));
    }

    private static String access(Access access) {
        return switch (access) {
            case UNSPECIFIED -> "";
            case READ_ONLY -> " read only";
            case READ_WRITE -> " read write";
        };
    }
}
