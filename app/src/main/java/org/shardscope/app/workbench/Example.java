package org.shardscope.app.workbench;

import java.util.List;

/** A statement for the sample keyspace that shows one kind of plan. */
record Example(String title, String sql) {
    static final String KEYSPACE = "shop";

    static final List<Example> ALL = List.of(
            new Example("Scatter, group and sort", """
                    -- Every shard groups its own rows; the gateway merges and sorts them.
                    SELECT country, COUNT(*) AS customers, MIN(joined) AS first_joined
                    FROM customer
                    GROUP BY country
                    ORDER BY customers DESC, country;"""),
            new Example("One row, one shard", """
                    -- The vindex on id names the only shard that can hold this row.
                    SELECT * FROM customer WHERE id = 42;"""),
            new Example("A join inside each shard", """
                    -- Both tables are sharded by customer, so each shard joins its own rows.
                    SELECT c.name, o.id, o.placed_at, o.status
                    FROM customer c JOIN orders o ON o.customer_id = c.id
                    ORDER BY o.placed_at DESC, o.id LIMIT 20;"""),
            new Example("A join across shards", """
                    -- Products are sharded by their own id, so the gateway has to join.
                    SELECT p.name, l.quantity, l.unit_price
                    FROM order_line l JOIN product p ON p.id = l.product_id
                    WHERE l.customer_id = 42;"""),
            new Example("A window over all shards", """
                    -- No shard can rank rows that it does not hold, so they are gathered first.
                    SELECT category, name, price,
                           RANK() OVER (PARTITION BY category ORDER BY price DESC) AS place
                    FROM product ORDER BY place, category, name LIMIT 20;"""));
}
