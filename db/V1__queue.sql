-- Keys sort as bytes (collate "C"): it is faster, and an upgrade of the C library cannot reorder an index.

-- What was asked for. Apart from the queue, so that claims and finishes rewrite neither configs nor these indexes.
create table deployment (
    id                bigint generated always as identity primary key,
    cluster_namespace text collate "C" not null,
    cluster_name      text collate "C" not null,
    cluster_type      text collate "C" not null,
    applicant         text collate "C" not null,
    feature           text collate "C" not null,
    generation        bigint not null, -- 0 once forgotten
    provisioner       text,
    spec              bytea,
    snapshot_id       bigint not null, -- of the inputs that its runs read; 0 to read them as they are
    -- The columns that seldom differ come last, so that a comparison seldom reaches them.
    constraint deployment_key unique (cluster_name, cluster_namespace, feature, cluster_type, applicant),
    constraint spec_has_a_provisioner check ((spec is null) = (provisioner is null))
) with (fillfactor = 80);

-- For the filters of lists. A default value is too common to be worth an entry.
-- Only lists ask for "provisioner is not null", which keeps lookups by key off these. The planner takes a value that is
-- newer than its statistics to be rare, and would read all of a new feature's rows for each cluster.
create index deployment_by_feature on deployment (feature, id) where provisioner is not null;
create index deployment_by_provisioner on deployment (provisioner, id);
create index deployment_by_namespace on deployment (cluster_namespace, id) where cluster_namespace <> 'default' and provisioner is not null;
create index deployment_by_type on deployment (cluster_type, id) where cluster_type <> 'standalone' and provisioner is not null;
create index deployment_by_applicant on deployment (applicant, id) where applicant <> '' and provisioner is not null;
create index deployment_by_snapshot on deployment (snapshot_id) where snapshot_id > 0;

create table dependency (
    dependant       bigint not null,
    dependant_label text not null,
    lane            text collate "C" not null,
    applicant       text collate "C" not null,
    feature         text collate "C" not null,
    primary key (dependant, applicant, feature)
);

create index dependency_needed on dependency (lane, feature);

-- Where each deployment stands. The row outlives a forget, so that a key asked for again still waits for its old run.
-- No foreign keys: many rows pointing at one lane or replica would lock it through MultiXacts.
create table queue (
    id             bigint primary key,
    lane           text collate "C" not null,
    provisioner    text not null,
    generation     bigint not null,
    cleanup        boolean not null,
    status         text not null,

    -- The run that is owed.
    dirty          boolean not null,
    position       bigint not null,
    queued_at      timestamptz not null default now(),
    cause          text not null,
    trail          text[], -- the features whose outputs led to it, oldest first
    occasion       uuid not null, -- drawn once for all the rows of a statement
    attempt        integer not null default 0,
    losses         integer not null default 0,
    due_at         timestamptz, -- a retry if dirty, else a resync
    hold           jsonb, -- any other reasons to wait, each with a sentence
    depends        boolean not null default false, -- whether it has ever had dependencies

    -- The claim.
    replica        text collate "C",
    run            bigint,
    run_generation bigint,
    run_cleanup    boolean,
    run_attempt    integer,
    run_cause      text,
    run_started_at timestamptz,
    run_stop       text, -- 'cancel' or 'forget'

    -- The result.
    error          text,
    outputs        text,
    started_at     timestamptz,
    finished_at    timestamptz,
    result_taken   boolean not null default false,

    constraint known_status check (status in ('in-progress', 'deployed', 'removed', 'failed', 'forgotten')),
    constraint claim_is_whole check ((replica is null) = (run is null)),
    constraint unsettled_is_owed_a_run check (status <> 'in-progress' or dirty or run is not null),
    constraint settled_has_a_result check ((finished_at is null) = (status in ('in-progress', 'forgotten')))
) with (
    -- Room for a row's next version on its own page.
    fillfactor = 50,
    -- Each run leaves dead entries at the head of the ready index, however large the table is.
    autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, autovacuum_vacuum_cost_delay = 0
);

create index queue_ready on queue (lane, position) where dirty and replica is null and due_at is null and hold is null;
create index queue_running on queue (lane) with (deduplicate_items = off) where replica is not null;
create index queue_due on queue (due_at) where due_at is not null;
create index queue_retrying on queue (id) where dirty and due_at is not null;
create index queue_held on queue (lane) where hold is not null;
create index queue_taken on queue (id) where result_taken;
create index queue_ended on queue (status, id) where status in ('failed', 'removed', 'forgotten');

create sequence queue_position;
-- One sequence for all keys, so that a key's fencing token grows even after its rows were pruned.
create sequence run_token;

-- A cluster's limits. A cluster with none needs no row.
create table lane (
    name              text collate "C" primary key,
    cap               integer check (cap > 0),
    paused            boolean not null default false,

    -- While the cluster does not answer.
    unreachable_since timestamptz,
    failed_probes     integer not null default 0,
    not_before        timestamptz,

    last_outage       tstzrange -- what failed within it says nothing about the deployment
);

create table replica (
    id           text collate "C" primary key,
    workers      integer not null,
    provisioners text[] not null,
    sealing_key  bigint not null,
    started_at   timestamptz not null default now(),
    expires_at   timestamptz not null
);

create table run (
    deployment_id bigint not null,
    run           bigint not null,
    generation    bigint not null,
    cleanup       boolean not null,
    attempt       integer not null,
    cause         text not null,
    replica       text not null,
    started_at    timestamptz not null,
    finished_at   timestamptz not null,
    outcome       text not null,
    superseded    boolean not null,
    error         text,
    commits       text, -- a JSON object, by repository; null if it used none
    primary key (deployment_id, run)
);

-- A gap between two chunks is the part of a long log that was left out.
create table run_log (
    deployment_id bigint not null,
    run           bigint not null,
    start         bigint not null,
    content       bytea not null,
    primary key (deployment_id, run, start)
);

create table resource (
    holder bigint not null,
    scope  text collate "C" not null,
    name   text collate "C" not null,
    state  bytea not null,
    primary key (holder, scope, name)
);

create index resource_holders on resource (name, scope);

-- When old rows were last pruned, so that replicas do not all do it.
create table pruning (
    only_row   boolean primary key default true check (only_row),
    started_at timestamptz not null
);

insert into pruning (started_at) values (now());
