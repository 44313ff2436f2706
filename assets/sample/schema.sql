-- A customer, their orders and the lines of those orders share a shard. Products are spread by their own id.

CREATE TABLE customer (
  id BIGINT NOT NULL PRIMARY KEY,
  name VARCHAR(60) COLLATE utf8mb4_unicode_ci NOT NULL,
  email VARCHAR(80) COLLATE utf8mb4_bin,
  city VARCHAR(40) COLLATE utf8mb4_general_ci NOT NULL,
  country CHAR(2) NOT NULL,
  tier ENUM('basic', 'silver', 'gold') NOT NULL DEFAULT 'basic',
  joined DATE,
  KEY (name)
);

CREATE TABLE product (
  id BIGINT NOT NULL PRIMARY KEY,
  name VARCHAR(60) COLLATE utf8mb4_general_ci NOT NULL,
  category VARCHAR(20) NOT NULL,
  price DECIMAL(8, 2) NOT NULL
);

CREATE TABLE orders (
  id BIGINT NOT NULL,
  customer_id BIGINT NOT NULL,
  placed_at DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
  status ENUM('placed', 'paid', 'shipped', 'returned') NOT NULL DEFAULT 'placed',
  PRIMARY KEY (customer_id, id),
  KEY (id)
);

CREATE TABLE order_line (
  order_id BIGINT NOT NULL,
  line_no INT NOT NULL,
  customer_id BIGINT NOT NULL,
  product_id BIGINT NOT NULL,
  quantity INT NOT NULL,
  unit_price DECIMAL(8, 2) NOT NULL,
  PRIMARY KEY (customer_id, order_id, line_no),
  KEY (order_id),
  KEY (product_id)
);

-- XML documents with a global secondary index: profile_username says which shard has a username, and keeps it unique.
-- Only Shardscope can keep a lookup on a generated column: Vitess refuses every insert into profile.
CREATE TABLE profile (
  id BIGINT NOT NULL PRIMARY KEY,
  doc TEXT NOT NULL,
  username VARCHAR(30) COLLATE utf8mb4_unicode_ci AS (NULLIF(ExtractValue(doc, '/user/username'), '')) STORED,
  UNIQUE KEY (username)
);

CREATE TABLE profile_username (
  username VARCHAR(30) COLLATE utf8mb4_unicode_ci NOT NULL PRIMARY KEY,
  keyspace_id VARBINARY(128) NOT NULL
);

-- The sequences are pinned to the first shard, to spare the servers of a second keyspace. They load on Vitess,
-- but it takes ids only from a sequence in an unsharded keyspace.
CREATE TABLE customer_seq (id INT NOT NULL PRIMARY KEY, next_id BIGINT, cache BIGINT) COMMENT 'vitess_sequence';
CREATE TABLE order_seq (id INT NOT NULL PRIMARY KEY, next_id BIGINT, cache BIGINT) COMMENT 'vitess_sequence';

CREATE TABLE backfill (id BIGINT NOT NULL PRIMARY KEY, token INT NOT NULL, KEY (token))
  COMMENT 'Scratch rows of the Shardscope backfill';
