package org.shardscope.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.TableExpression.Table;

class TreeToolsTest {
    @Test
    void bindingKeepsColumnNamesAndSigns() {
        Statement prepared = Parser.parse("select ?, -? from t where a in (select b from u where c = ?) limit ?");
        assertThat(Rewriter.find(prepared, Expression.Parameter.class)).hasSize(4);
        Statement bound =
                Parameters.bind(prepared, List.of(Literal.string("x"), Literal.of(-1), Literal.NULL, Literal.of(5)));
        assertThat(Printer.print(bound))
                .isEqualTo(
                        "select 'x' as `?`, -(-1) as `-?` from t where a in (select b from u where c = null) limit 5");
        assertThatThrownBy(() -> Parameters.bind(prepared, List.of())).hasMessageContaining("parameter 1");
    }

    @Test
    void onlyItemsThatAClientWroteKeepTheirNames() {
        Select select = (Select) Parser.parse("select COUNT(*), a+1, (b), count(c)");
        assertThat(Printer.print(select)).isEqualTo("select count(*) as `COUNT(*)`, a + 1 as `a+1`, b, count(c)");
        assertThat(Printer.print(select.withItems(List.of(SelectItem.of(Aggregate.of("count"))))))
                .isEqualTo("select count(*)");
    }

    @Test
    void aWalkEntersSubqueriesButChildrenDoNot() {
        Statement update =
                Parser.parse("update a join (select 1 from b) d on exists (select 1 from c) set x = (select 1 from e)");
        assertThat(Rewriter.find(update, Table.class))
                .extracting(Table::visibleName)
                .containsExactly("a", "b", "c", "e");
        Expression condition = Parser.parseExpression("x in (select y from t)", Dialect.DEFAULT);
        assertThat(Expressions.find(condition, Column.class)).containsExactly(Column.of("x"));
    }

    @Test
    void aWindowFunctionIsNoAggregate() {
        Expression ranked = Parser.parseExpression("sum(max(a)) over (order by b)", Dialect.DEFAULT);
        assertThat(Expressions.find(ranked, Aggregate.class)).containsExactly(Aggregate.of("max", Column.of("a")));
    }

    @Test
    void readsDirectives() {
        Directives directives = Directives.of(
                Parser.parse("select /*vt+ planner=v3 ALLOW_SCATTER NAME=\"a b\" */ /*+ X=1 */ 1 union select 2"));
        assertThat(directives.values()).isEqualTo(Map.of("PLANNER", "v3", "ALLOW_SCATTER", "true", "NAME", "a b"));
        assertThat(directives.isSet("ALLOW_SCATTER")).isTrue();
    }
}
