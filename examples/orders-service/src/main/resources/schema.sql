create table if not exists orders (id text primary key, item text not null, quantity integer not null);
