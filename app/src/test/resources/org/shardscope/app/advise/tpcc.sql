-- New order
BEGIN;
SELECT c_last, w_tax FROM customer, warehouse WHERE w_id = 3 AND c_w_id = w_id AND c_d_id = 7 AND c_id = 1200;
SELECT d_next_o_id FROM district WHERE d_id = 7 AND d_w_id = 3 FOR UPDATE;
UPDATE district SET d_next_o_id = 3002 WHERE d_id = 7 AND d_w_id = 3;
INSERT INTO orders (o_id, o_d_id, o_w_id, o_c_id, o_entry_d) VALUES (3001, 7, 3, 1200, NOW());
INSERT INTO new_orders VALUES (3001, 7, 3);
SELECT i_price, i_name FROM item WHERE i_id = 5150;
SELECT i_price, i_name FROM item WHERE i_id = 77;
SELECT s_quantity FROM stock WHERE s_i_id = 5150 AND s_w_id = 3 FOR UPDATE;
UPDATE stock SET s_quantity = 41 WHERE s_i_id = 5150 AND s_w_id = 3;
INSERT INTO order_line (ol_o_id, ol_d_id, ol_w_id, ol_number, ol_i_id, ol_supply_w_id, ol_amount)
  VALUES (3001, 7, 3, 1, 5150, 3, 12.50);
COMMIT;
-- Payment
UPDATE warehouse SET w_ytd = w_ytd + 20.00 WHERE w_id = 2;
UPDATE district SET d_ytd = d_ytd + 20.00 WHERE d_w_id = 2 AND d_id = 4;
SELECT c_id FROM customer WHERE c_w_id = 2 AND c_d_id = 4 AND c_last = 'O''Hara; \\ "é"' ORDER BY c_first;
UPDATE customer SET c_balance = -30.00 WHERE c_w_id = 2 AND c_d_id = 4 AND c_id = 18;
INSERT INTO history VALUES (18, 4, 2, 4, 2, NOW(), 20.00);
-- Order status
SELECT o_id, o_carrier_id FROM orders WHERE o_w_id = 1 AND o_d_id = 9 AND o_c_id = 55 ORDER BY o_id DESC LIMIT 1;
SELECT ol_i_id, ol_amount FROM order_line WHERE ol_w_id = 1 AND ol_d_id = 9 AND ol_o_id IN (2900, 2901, 2902);
-- Delivery
SELECT MIN(no_o_id) FROM new_orders WHERE no_d_id = 1 AND no_w_id = 4;
DELETE FROM new_orders WHERE no_o_id = 2101 AND no_d_id = 1 AND no_w_id = 4;
UPDATE orders SET o_carrier_id = 6 WHERE o_id = 2101 AND o_d_id = 1 AND o_w_id = 4;
UPDATE order_line SET ol_delivery_d = NOW() WHERE ol_o_id = 2101 AND ol_d_id = 1 AND ol_w_id = 4;
-- Stock level
SELECT COUNT(DISTINCT s_i_id)
FROM order_line, stock
WHERE ol_w_id = 5 AND ol_d_id = 2 AND ol_o_id BETWEEN 2980 AND 2999
  AND s_w_id = 5 AND s_i_id = ol_i_id AND s_quantity < 15;
