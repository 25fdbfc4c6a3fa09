SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.has_label(labels jsonb, name text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (labels ? name);
CREATE FUNCTION public.has_label(labels jsonb, name text, value text) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN (labels @> jsonb_build_object(name, value));
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.change (
    kind text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL,
    changed_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.cluster (
    id text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL COLLATE pg_catalog."C",
    labels jsonb NOT NULL,
    vars text NOT NULL,
    providers bytea NOT NULL
);
CREATE TABLE public.dependency (
    dependant bigint NOT NULL,
    dependant_label text NOT NULL,
    lane text NOT NULL COLLATE pg_catalog."C",
    applicant text NOT NULL COLLATE pg_catalog."C",
    feature text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.deployment (
    id bigint NOT NULL,
    cluster_namespace text NOT NULL COLLATE pg_catalog."C",
    cluster_name text NOT NULL COLLATE pg_catalog."C",
    cluster_type text NOT NULL COLLATE pg_catalog."C",
    applicant text NOT NULL COLLATE pg_catalog."C",
    feature text NOT NULL COLLATE pg_catalog."C",
    generation bigint NOT NULL,
    provisioner text,
    spec bytea,
    snapshot_id bigint NOT NULL,
    CONSTRAINT spec_has_a_provisioner CHECK (((spec IS NULL) = (provisioner IS NULL)))
)
WITH (fillfactor='80');
ALTER TABLE public.deployment ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.deployment_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE public.git_head (
    id bigint NOT NULL,
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    poll_interval interval NOT NULL,
    due_at timestamp with time zone NOT NULL,
    looks_begun bigint DEFAULT 0 NOT NULL,
    look_stored bigint DEFAULT 0 NOT NULL,
    head text,
    commit text,
    fingerprint text,
    checked_at timestamp with time zone,
    error text
);
ALTER TABLE public.git_head ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.git_head_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.lane (
    name text NOT NULL COLLATE pg_catalog."C",
    cap integer,
    paused boolean DEFAULT false NOT NULL,
    unreachable_since timestamp with time zone,
    failed_probes integer DEFAULT 0 NOT NULL,
    not_before timestamp with time zone,
    last_outage tstzrange,
    CONSTRAINT lane_cap_check CHECK ((cap > 0))
);
CREATE TABLE public.lease (
    watcher bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    renewed boolean NOT NULL
);
CREATE TABLE public.object (
    id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    labels jsonb NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE public.output (
    deployment_id bigint NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.pruning (
    only_row boolean DEFAULT true NOT NULL,
    started_at timestamp with time zone NOT NULL,
    CONSTRAINT pruning_only_row_check CHECK (only_row)
);
CREATE TABLE public.queue (
    id bigint NOT NULL,
    lane text NOT NULL COLLATE pg_catalog."C",
    provisioner text NOT NULL,
    generation bigint NOT NULL,
    cleanup boolean NOT NULL,
    status text NOT NULL,
    dirty boolean NOT NULL,
    "position" bigint NOT NULL,
    queued_at timestamp with time zone DEFAULT now() NOT NULL,
    cause text NOT NULL,
    trail text[],
    occasion uuid NOT NULL,
    attempt integer DEFAULT 0 NOT NULL,
    losses integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone,
    hold jsonb,
    depends boolean DEFAULT false NOT NULL,
    replica text COLLATE pg_catalog."C",
    run bigint,
    run_generation bigint,
    run_cleanup boolean,
    run_attempt integer,
    run_cause text,
    run_started_at timestamp with time zone,
    run_stop text,
    error text,
    outputs text,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    result_taken boolean DEFAULT false NOT NULL,
    CONSTRAINT claim_is_whole CHECK (((replica IS NULL) = (run IS NULL))),
    CONSTRAINT known_status CHECK ((status = ANY (ARRAY['in-progress'::text, 'deployed'::text, 'removed'::text, 'failed'::text, 'forgotten'::text]))),
    CONSTRAINT settled_has_a_result CHECK (((finished_at IS NULL) = (status = ANY (ARRAY['in-progress'::text, 'forgotten'::text])))),
    CONSTRAINT unsettled_is_owed_a_run CHECK (((status <> 'in-progress'::text) OR dirty OR (run IS NOT NULL)))
)
WITH (fillfactor='50', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', autovacuum_vacuum_cost_delay='0');
CREATE SEQUENCE public.queue_position
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.replica (
    id text NOT NULL COLLATE pg_catalog."C",
    workers integer NOT NULL,
    provisioners text[] NOT NULL,
    sealing_key bigint NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.resource (
    holder bigint NOT NULL,
    scope text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    state bytea NOT NULL
);
CREATE TABLE public.revision (
    only_row boolean DEFAULT true NOT NULL,
    value bigint NOT NULL,
    CONSTRAINT revision_only_row_check CHECK (only_row)
);
CREATE TABLE public.rollout (
    id bigint NOT NULL,
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    revision bigint DEFAULT 0 NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    selector text DEFAULT ''::text NOT NULL,
    applicant text DEFAULT ''::text NOT NULL,
    feature text DEFAULT ''::text NOT NULL,
    provisioner text DEFAULT ''::text NOT NULL,
    waves integer DEFAULT 0 NOT NULL,
    pin_at timestamp with time zone,
    per_cluster boolean DEFAULT false NOT NULL,
    wave integer DEFAULT 0 NOT NULL,
    phase text DEFAULT 'DEPLOY'::text NOT NULL,
    soak_until timestamp with time zone,
    soaked integer DEFAULT 0 NOT NULL,
    status text DEFAULT 'IN_PROGRESS'::text NOT NULL,
    progress text,
    progressed_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    rests_until timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.rollout_cleanup (
    rollout_id bigint NOT NULL,
    count integer NOT NULL,
    asked_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.rollout ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.rollout_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.rollout_member (
    deployment_id bigint NOT NULL,
    rollout_id bigint NOT NULL
);
CREATE TABLE public.rollout_revision (
    rollout_id bigint NOT NULL,
    revision bigint NOT NULL,
    definition bytea NOT NULL,
    snapshot_id bigint NOT NULL,
    cause text NOT NULL,
    skips_soaks boolean NOT NULL,
    pinned boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    deployed_at timestamp with time zone
);
CREATE TABLE public.run (
    deployment_id bigint NOT NULL,
    run bigint NOT NULL,
    generation bigint NOT NULL,
    cleanup boolean NOT NULL,
    attempt integer NOT NULL,
    cause text NOT NULL,
    replica text NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone NOT NULL,
    outcome text NOT NULL,
    superseded boolean NOT NULL,
    error text,
    commits text
);
CREATE TABLE public.run_log (
    deployment_id bigint NOT NULL,
    run bigint NOT NULL,
    start bigint NOT NULL,
    content bytea NOT NULL
);
CREATE SEQUENCE public.run_token
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.snapshot (
    id bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    content bytea
);
CREATE SEQUENCE public.snapshot_id
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
INSERT INTO public.change VALUES ('cluster/values', 'default', 'default:::dev:::standalone', 1, '2026-12-25 15:48:49.446826+00');
INSERT INTO public.change VALUES ('cluster/fleet', 'default', 'default:::dev:::standalone', 1, '2026-12-25 15:48:49.446826+00');
INSERT INTO public.change VALUES ('cluster/providers', 'default', 'default:::dev:::standalone', 2, '2026-12-25 15:48:53.31113+00');
INSERT INTO public.change VALUES ('cluster/fleet', 'default', 'default:::edge:::standalone', 3, '2026-12-25 15:48:53.371624+00');
INSERT INTO public.change VALUES ('cluster/values', 'default', 'default:::eu:::standalone', 4, '2026-12-25 15:48:53.435001+00');
INSERT INTO public.change VALUES ('cluster/fleet', 'default', 'default:::eu:::standalone', 4, '2026-12-25 15:48:53.435001+00');
INSERT INTO public.change VALUES ('cluster/values', 'default', 'default:::us:::standalone', 5, '2026-12-25 15:48:53.465444+00');
INSERT INTO public.change VALUES ('cluster/fleet', 'default', 'default:::us:::standalone', 5, '2026-12-25 15:48:53.465444+00');
INSERT INTO public.change VALUES ('Secret', 'default', 'db', 6, '2026-12-25 15:48:53.494178+00');
INSERT INTO public.change VALUES ('GitRepository', 'default', 'fleet', 9, '2026-12-25 15:48:53.583915+00');
INSERT INTO public.change VALUES ('Output', 'default:::dev:::standalone:::', 'name', 10, '2026-12-25 15:48:54.619019+00');
INSERT INTO public.change VALUES ('Output', 'default:::dev:::standalone:::', 'settings', 11, '2026-12-25 15:48:55.10029+00');
INSERT INTO public.change VALUES ('ConfigMap', 'default', 'web', 17, '2026-12-25 15:48:56.617514+00');
INSERT INTO public.cluster VALUES ('default:::dev:::standalone', 'default', '{}', '{"region":"eu"}', '\x485069a701a70d73e821e231d2ad5d8a1274377a4c5aa5ad098bf41e2dff007c372155116390a3a35e48ecf897b10cd8d7dc13ba19e50864440e06f605f1a3f072549aa0d6e56b98b348ac5dc24268a7090feac3641b3be9ccd8d947d280de3436cea1c318d553cf267dd280f8d1e3cc9e77433e6ba8cedaba0016bcfc72e6fb09bd6d6a31b91f26d2e25dcab32fa03e3eb3b7b620c51b06e9bc442327e33422b0921ef2467aeb5365605d4c4dcac2d59edb7e07ac30b0b6871917baf95d27356d8f45d2d3ed883c67089772e94523a896e2a9480ddd00db7b2a0f2dff3b5392f5ccf4f1148703601671c2db83e5f275d053135e0a90320742d66087ab0fca5f8f975a7733f86cea86df20d5305690c799ef3e5c09b8105f8bbecf5a49b17ca3c651c27de83336279e0ac93de4e8f94e610961591eabb9f77efa8eda4124387434b1e5a371bb6220b3f9191436cc6c615e2813271ca9a101ff860ddb2119d3caeddae5a53dae5b9b6015bc3d26dd9d81030fa20b6db4a012b6ee8c3899bd84524ae5984b2bf4e8a66706cca3ca4702845dbb912b621408ccbf3c7d1b27390ea7ec25e19729a1065d2dd73f29879b07352f29e9945017333c2040a21d0916ab4b7dd9ffecef51913cc280112fb27b01d43734a3008749b99f16430901bead7edf8afd9945ed8ecbed240d25c24eb91007ee42af1813ec0623345fdef1fd05049351c1b7de091039151d8a8e3db2be4d56c79aa915a9b31100c60f7db742efe12739c6b74cdc4b5de187ed8d41f7cff68b514c2b44ca1b9c8f4946579c8cd12bffab4ee68d8167ecfd71569a0d9521e486e464d127210db383ce086f0237215f83dd7c12752354de772b8f788d2e46a6eac64d62b05bea66349f5ce283e1246483843b68a5100259fe32d0cf1e51c9d264f9e95ee2fe61fcf897d5fa4b60f0fbfe6ef1ed75dbae0125e6a201630708acd5d627b9010c6557731f4bc0eee863388902ce0f036c71103c39db239c79a5a847ef7bd0f495be59662bf7addb25762e7bb4f15cf2f8e3f61c4ede1f34e27f79d85267489faddc6b926a9d02e49de4e7db3cfc852c9abbfef80d87d71dff30e4234c9c9b74f25783c687c7daa8248105861b43080eebdd6c139d97980334d240433f08687639dc9002e50d14372b0653c1f5281b785eb22260192305f7dbd692e3012aa75e662d83f420531a76489187d66f1157e0d19e6a8166e404ae7a2b73ce087cf50422780b9b8f5cedec0762e1bf36d1ef6180d49b1d29a8097852453e91fc22d113f8e946f5885dc3f12222671142a8624b8ed8e7e45e2592864f17e8c1d6210e09dfa19e8036922e29f02b59793b7266c82685dc4550866772dd96001707ca367a21b32c6cd180cd8bae018d567801a160472761e1af85bb5e608da8c138dfd12329c068befcac8d21b15e6ecc2d978d3cb617576d45bd19664e15ede40838a07d2e45ccfc20ec768e7eca4dde0b10687676b863026e7c49b63621bb9cf31358c03fb5f86dfa7c89ba9a98b239c8d225d0569c2ecbfdcbd38b44f211dad9dc12ac73920f0e8c08f11788604d5e8a8ecb128b6bd4624d1df23e0c17f8d81213115d7bdd27268033c0ccbac8f20485fc8a3025824f8ff184c0ab255ed3ec3b6ae8a2f5684963cd9c7ff1955acb4879463fd300fd875a5968931dac0b4994676d0a29082081c484e757bca0813eb571d20a3b0df9e3fab23f4f3d476e1639caa770da678be82ed353f6674e29b0f99044f779e9b7ae9b407241024028e0e7c749356f983a99424cd2f8254071f7fbd19eae');
INSERT INTO public.cluster VALUES ('default:::edge:::standalone', 'default', '{}', '{}', '\x485069a701a70d734f6a2fe17f01a6601cbdfef90fa84f71d54a887f9bd2defb2f65b7a6c9cd');
INSERT INTO public.cluster VALUES ('default:::eu:::standalone', 'default', '{"env": "prod"}', '{}', '\x485069a701a70d73d337730e581f1a68fcb59e0ae4e4a2562909cb90323553d4a8d72f3e5987');
INSERT INTO public.cluster VALUES ('default:::us:::standalone', 'default', '{"env": "prod"}', '{}', '\x485069a701a70d73dadf8d8f49dc2372ff017eaf9ed713d9d2aea9ef81e63356dd791e3034d4');
INSERT INTO public.dependency VALUES (9, 'app', 'default:::edge:::standalone', '', 'base');
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'dev', 'standalone', '', 'name', 1, 'tofu-resources', '\x485069a701a70d7300782ce89487a78adba2ad1e8c91d32709c8ecb6e1eb87742bddc7a18680fafa9c16936ba932799067d8669a5458040b7651f8b1cee61ff9563cc50a296d4f111e5467a547b3191a32fdaea533c763f5ecd8c7172e30e7bf1b66fe1e59391c738322b4cf76d1195629404c77958d6e1638f021f3ca7d3daf3e154e717ae6442578e4289f9cf61e77643f5de93c5ecca80d18b896c62a99dcbc6305620d333d17777010152d302030591ff50a8059f5b3bf791064adc32310a423fe592d6e93ce4099edc0d9fda3a028', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'dev', 'standalone', '', 'settings', 1, 'manifests', '\x485069a701a70d7323b98b2716084efb9a8397290769a92bd7d9f7b3257777df98ef77bef73081bb86f3451db68008165a4aacf2e4bfe7f36f3af73e0c7bcf9465b7b8b9c939e29f41ee8ee1f36e5fb60c711750c44da456008408fa90849ef22f945d7b9b841b2235dcab1964e4666e9bd9e3385817fd23a8b5f26ee90724e2301b389a1e9bcedabb3553260840cf1dbda10552f318e73e51e386a086b77a4aa01d3e967f996d05b8dc104875134d9397778a10e56c97ec1baa7e941d7fdd74e75d45586622fd29168af9461460758fb62197a590cc539808385b2762', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'dev', 'standalone', '', 'greeter', 1, 'local-exec', '\x485069a701a70d73dd03914dd9469aea10d663b35a793eef76496b2f1b20a3a15ef4000bb525c199112a24666aa892e9f6bb7321be8129157bc1a6c46c7bedef73f933a94e2223de65c2e5aac47f0d7f96b579ec2384d46b0aaf23a2b0a8562020656e9394121a2dcbfbaaf5643232ef659d62146091b1b9bd963d2ae68ae87d690d0235d4f16d22c62d944ac657474828afcf556ade27618e1220174b126b41be084069da4134914db6d010ddd929e8ed88856c68c73bbef3d69f845befffb808963d7e22265aca43509749742d62c6c7e5fd1dfb3278bfffab9229d7293ea02cfa6f066e524ab1fde4de841d2dcf49e52b9b', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (4, 'default', 'dev', 'standalone', '', 'broken', 1, 'noop', '\x485069a701a70d7334fcf47e6a8e4049f980b501f1d354b1ecb5cd8319abcc22b93bd074ec4432670accac67c7d741cd91278a536af76aa66553e5f8529a1fffcc43ea3ee3d8f314f660b259135239153569d6965479301fa872838bdeff16209cf8a9ddeb320d847dfb2617a46c600bb4d5ea58261a1e6dadb7981bd4abf81b89b00a2ad1', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (5, 'default', 'dev', 'standalone', '', 'gone', 2, 'noop', '\x485069a701a70d73b455fad4fc64d267363083653f9e3269ea9f80dd0c26a63b3112928e2ff4cb289e9131ebaa576d39af8f74df542180c2706d93cfe3a43e941ac2cd7d97c2d83dd45140f27a3216a83a3de22bae1ff6f715a95455b4c42f0e196ac66263e711fc6bd5b05d73c472f5ae8825189a', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (7, 'shop', 'till', 'Capi', 'ci', 'held', 1, 'noop', '\x485069a701a70d731f96ac63548610b8afa61c1394956bebee9cf706b3b432d26fa2839a3d90674d98da9cec5c301241aefaf928c0a991b134f571fd77a1fad37338e92c3944503fca4b22b1aae9dc5fcd9550ec1b0658b41b1e9546378700207666ed1475f18eb369ddd80b057a9d3066891646e0abc9ae752b8451b08d822af4022a05dd207ee278d2aab19cdf', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (8, 'default', 'edge', 'standalone', '', 'base', 1, 'noop', '\x485069a701a70d73219b3a8cd21c2868be28cc0754bcce22bf13556b852471257daaa11a70d1ef90b1feeb7fad27d8a55a9743f91b2a241038a9a0ce316aae167adc8a63eefeead80dc1bf707a17644337062f7dc96a581f01159b7c2a9de6958fbeb2744c98a904ea5e149b5673c4783ca02d9de9', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (9, 'default', 'edge', 'standalone', '', 'app', 1, 'noop', '\x485069a701a70d73c1c20ab8bc2311205c3b1f4e389e9687f495b7d69ae1590dfd703b8cc6c3663242b6d3ceb25227599d9825f00194f2e75d0b793bcbf49673548aa446f6a1d2adb5887ab7beb2486808653f341637dd0e24a77a623485e3f034fec25c5a59b287a8a1568daf4b15bc9c9adbdecbc8e50f765c499b1b2089ca03804b82ef6c5e52e5219d873ab769ee6930b6b8610e', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (10, 'default', 'eu', 'standalone', '', 'web', 2, 'noop', '\x485069a701a70d738d60093b565ebb97aadb531ff36eb97aeded985904c961808192dabc9a9c8b030fa82b76d9605ea6100baddad408c50aad5f6dabbe3e677b06b57d2e37f3ec9756786daff27b8c0498522908db2f6aa1059245a0ff2f5f5d0d784a8c05d2f2a5dbd7ba67f4a50755ca80bd298584debb671e7e82ec094905d7fcd445cde6fa348bc2fe415ac7ebcd4e70dfd5049752ccc41c64a8cbc321c2e6997061c6fd54151890', 2);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (11, 'default', 'us', 'standalone', '', 'web', 2, 'noop', '\x485069a701a70d733b77dd19d3c2d6531b8125e20255aadc5a70d376b422de2f8bee5270c9b9afce8f95caebfe1cf41b4554241d8853a7a43f13f2e58cbda55765f2f529744541d94e6bced30306940213f1798f8f4cb3aca941cfc00adb131ca1af94083e73333d5edb7762867aa4c3029a423c4f9e1e2b0c06e93593e4ae984fa2372db50355e51b503cfd19773a9d36753e8d4447f25209384290ed51e8f4d50518d830c83ddac32c', 2);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (14, 'default', 'dev', 'standalone', '', 'slow', 1, 'noop', '\x485069a701a70d73a340db40f6253e7d27e3ced6706aa8c9d3404ac4bfcc19dac1e9c99dae4c85fc09a0394d730a98ec96ac965884707a6a12ad3b9a1ec3ec11d4ae5ba3bb9c8a4f09ed93f840425bd9fa6f3b3bb51d1bfaec1a59533dd9f249e4a1db5065fdd06365aea40426548ae94ba9d182fdcc2e1792b8ca4f631bd24e1f', 0);
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'queue', 'SQL', 'V1__queue.sql', -816128267, 'muster', '2026-12-25 15:48:44.716008', 65, true);
INSERT INTO public.flyway_schema_history VALUES (2, '2', 'catalog', 'SQL', 'V2__catalog.sql', -1538171964, 'muster', '2026-12-25 15:48:44.846985', 22, true);
INSERT INTO public.flyway_schema_history VALUES (3, '3', 'tracking', 'SQL', 'V3__tracking.sql', -2111706405, 'muster', '2026-12-25 15:48:44.882305', 15, true);
INSERT INTO public.flyway_schema_history VALUES (4, '4', 'rollouts', 'SQL', 'V4__rollouts.sql', 1103814482, 'muster', '2026-12-25 15:48:44.907727', 19, true);
INSERT INTO public.git_head OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'fleet', '00:01:00', '2026-12-25 15:49:53.583915+00', 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.lane VALUES ('default:::dev:::standalone', 4, false, NULL, 0, NULL, NULL);
INSERT INTO public.lane VALUES ('default:::edge:::standalone', NULL, true, NULL, 0, NULL, NULL);
INSERT INTO public.lease VALUES (2, 'cluster/values', 'default', 'default:::dev:::standalone', 11, '2026-12-26 21:48:55.10029+00', true);
INSERT INTO public.lease VALUES (3, 'Secret', 'default', 'db', 12, '2026-12-26 21:48:55.168679+00', true);
INSERT INTO public.lease VALUES (4, 'cluster/providers', 'default', 'default:::dev:::standalone', 13, '2026-12-26 21:48:55.205935+00', true);
INSERT INTO public.lease VALUES (7, 'Image', '*', '*', 14, '2026-12-26 21:48:55.320657+00', true);
INSERT INTO public.lease VALUES (-1, 'cluster/fleet', 'default', '*', 18, '2026-12-26 21:48:56.640912+00', true);
INSERT INTO public.lease VALUES (-1, 'ConfigMap', 'default', 'web', 18, '2026-12-26 21:48:56.640912+00', true);
INSERT INTO public.object VALUES ('Secret/default/db', 'Secret', 'default', 'db', 1, '{}', '\x485069a701a70d73e728ab70f6db6602032aeea01761cb8f14fe4795162ffd7a6031aa88f9af59824ba563a21bc19e9738d1a21232bac1b41586838db97c');
INSERT INTO public.object VALUES ('GitRepository/default/fleet', 'GitRepository', 'default', 'fleet', 1, '{}', '\x485069a701a70d73798499b2e4053a442171c2b1b880250706ea82d507646a67814e7d533ea96c6eceaf30f653a3bcde775c0505a1a4ff12f656b960e04e5a64e707db5b60c11e1e8f0147380b42ac83');
INSERT INTO public.object VALUES ('ConfigMap/default/web', 'ConfigMap', 'default', 'web', 2, '{"team": "web"}', '\x485069a701a70d73b63e23a1f5e4c68ba23783f0f420d2bf3fa6946adaab9b413a2ad163bf20397968c16e49fb31630c4c9c24d3d989');
INSERT INTO public.output VALUES (1, '\x485069a701a70d73fe37d9e02d241cf7165812c4e6bc6efd0d060bee26af29857b9b21041eec8365c01ab83e78c58e6c13b38e1722298306c6bff43b57d687c58965682262b9d3735d292b06b0de695767b76c15');
INSERT INTO public.output VALUES (2, '\x485069a701a70d73ac6d396b31c1663c19a5475a2386de73ed4a604a6263e0044256112e5143a6b028b1141fd96991429a532b13661c584a03fdcb20a662c7c635a6a1c185867c');
INSERT INTO public.pruning VALUES (true, '2026-12-25 15:48:44.757175+00');
INSERT INTO public.queue VALUES (1, 'default:::dev:::standalone', 'tofu-resources', 1, false, 'deployed', false, 1, '2026-12-25 15:48:54.619019+00', 'request', NULL, 'b3a50a28-1bca-43c0-b05b-455b0321e08c', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"pet":"cheerful-sculpin"}', '2026-12-25 15:48:53.658493+00', '2026-12-25 15:48:54.619019+00', false);
INSERT INTO public.queue VALUES (2, 'default:::dev:::standalone', 'manifests', 1, false, 'deployed', false, 3, '2026-12-25 15:48:55.10029+00', 'request', NULL, '45bf6ed0-169d-43f5-8864-3da13939bdf6', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"objects":1}', '2026-12-25 15:48:54.719594+00', '2026-12-25 15:48:55.10029+00', false);
INSERT INTO public.queue VALUES (3, 'default:::dev:::standalone', 'local-exec', 1, false, 'deployed', false, 5, '2026-12-25 15:48:55.168679+00', 'request', NULL, 'c176d54e-87a0-41fa-ba95-d16e870ed841', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', '2026-12-25 15:48:55.14167+00', '2026-12-25 15:48:55.168679+00', false);
INSERT INTO public.queue VALUES (4, 'default:::dev:::standalone', 'noop', 1, false, 'failed', false, 7, '2026-12-25 15:48:55.205935+00', 'request', NULL, '299c05dd-9f24-432d-b1f9-7c6de284efde', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'no disk', NULL, '2026-12-25 15:48:55.198306+00', '2026-12-25 15:48:55.205935+00', false);
INSERT INTO public.queue VALUES (5, 'default:::dev:::standalone', 'noop', 2, true, 'removed', false, 11, '2026-12-25 15:48:55.283561+00', 'request', NULL, '95718a88-47b9-4797-85ae-e4e379c49cca', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', '2026-12-25 15:48:55.268478+00', '2026-12-25 15:48:55.283561+00', false);
INSERT INTO public.queue VALUES (7, 'shop:::till:::Capi', 'noop', 1, false, 'deployed', true, 15, '2026-12-25 15:48:56.324177+00', 'resync', NULL, '317c81ce-0c5f-4ec8-b649-03bd518e7470', 0, 0, NULL, '{"PAUSE": "The deployment is paused."}', false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', '2026-12-25 15:48:55.312222+00', '2026-12-25 15:48:55.320657+00', false);
INSERT INTO public.queue VALUES (8, 'default:::edge:::standalone', 'noop', 1, false, 'in-progress', true, 16, '2026-12-25 15:48:56.357603+00', 'request', NULL, 'f50031ad-0209-41f9-8210-59f2634b823e', 0, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO public.queue VALUES (9, 'default:::edge:::standalone', 'noop', 1, false, 'in-progress', true, 18, '2026-12-25 15:48:56.370552+00', 'request', NULL, 'c9d60b73-b923-4ab6-b367-e240bd4d8cbc', 0, 0, NULL, '{"DEPENDENCY": "It depends on ''base'', which is in progress."}', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO public.queue VALUES (10, 'default:::eu:::standalone', 'noop', 2, false, 'deployed', false, 24, '2026-12-25 15:48:56.759523+00', 'request', NULL, 'dd8b0e74-5ec9-4545-b2ae-43d022e7067e', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', '2026-12-25 15:48:56.754173+00', '2026-12-25 15:48:56.759523+00', false);
INSERT INTO public.queue VALUES (11, 'default:::us:::standalone', 'noop', 2, false, 'deployed', false, 26, '2026-12-25 15:48:56.806179+00', 'request', NULL, 'd5b74688-d185-49b5-a04d-41e8a16787e4', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', '2026-12-25 15:48:56.802615+00', '2026-12-25 15:48:56.806179+00', false);
INSERT INTO public.queue VALUES (14, 'default:::dev:::standalone', 'noop', 1, false, 'in-progress', false, 28, '2026-12-25 15:48:57.586225+00', 'request', NULL, '6853d21e-1e21-430e-b908-d14b93c2739e', 1, 0, NULL, NULL, false, 'muster-459f9afd', 12, 1, false, 1, 'request', '2026-12-25 15:48:57.592703+00', NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO public.replica VALUES ('muster-459f9afd', 256, '{file,helm,local-exec,manifests,noop,remote-exec,tofu-resources,webhook}', 5210780934875843955, '2026-12-25 15:48:49.222576+00', '2026-12-25 15:49:10.23813+00');
INSERT INTO public.resource VALUES (1, 'tofu', 'pet', '\x485069a701a70d73217df88f712a82c4c0804f4e63d0d9af70697344e4e6fdb1b77b508add289a1779c1d321e405666c9ed589a94b2287d315435ccc233954d1ff9387907da781f734f17a9a8cc89bf9ceb8d73e867eed2362fd552365bf5bfd7c5a2760ba2f8f27d352c715e61044241dd063c749ef1653297626851b0e1874fb2cb8e23f6378291915e863bc5ea6d186570552dee8a34ad3c40c7654b9c539a5a329c00cf97e5cf7bc2496bfc30aed3fc90270ee97a67cd1584aa1430efb9a4a71e88869fe5f2c1e1c25550137946b0f149243ae87e3deefa14c8e2f2172943980262380ad73d5f3b509bc168f71af0dd12df4833e6c2c33c6b8a992ae3ed7193ed7c6287b46d3aeea2b5937e065017e3cca59089e594f474552ff1bb2a94cefb756c3b46aaa000614fd6961d5e1db247a3a17a35851189b1f5bdf7c02d0dda3ed63aa56c02057329dbbc6b8951704b1c591aebafa434802a127b2fb67d8c1722f411b042c3a19986e1812376e335dd6242dbc3cb6f2e3c89f94e87766a7c74faa4df6de0c3b51735c');
INSERT INTO public.resource VALUES (2, '77046b20-d88b-4623-81cf-f127dfb4ad02', '/ConfigMap/default/settings', '\x485069a701a70d73c8608a4651c10def5010102f563ba9f6e3a64ef00a725f99e6454dcc0a456e55e9e4a9c0477adb9d02cf3a9092464e2bb2b7db7f799d668b7dd11827489e8ff4bc6372f6bbdc0f107f98ce12a9b1e22f0bc5f062ab8740715a80b612b7757a4f24ac9a86a5b77426face563b9dc41b68a6b1fcb4f96c99c9d0edf570d467248e99c83653362f2da8837df129a2481e238349892cb397b5fd91087da928347edde5911d559d32902597072432ece67cc3de5358327365d0efb4c9489486de8574c322e3d3c943d55d82ae1c36ec39f8417ef3fd71916bae7471e54286ab2a3a234f30bf6c4ec2f13e640f91bb062e80bd96f66837ee74da7c803c6ecab0f92380275757c5fea439fcc73f39af65d181eb622404d455cc701e690a9cea36e9ae81d0417214ecdef4ecd8d16600876891a4a26cfcc44146d2583c8ee45ab866f194a76faabb68e68cf9bb88913da528c97a3c47fb74e63fe2d02e9423cab719ecabb20d83464d868b47fa5d838de50b4005aff3199ed50993a3263099779891410779017f10249306fd08cba56d071b32ad5215f4693b8b793f50e9e6c13063ae430057e8183faf4d17cf964c21c1d55ae38bb5e1247dba');
INSERT INTO public.revision VALUES (true, 18);
INSERT INTO public.rollout OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'web', 2, false, 'env=prod', '', 'web', 'noop', 2, NULL, false, 1, 'DEPLOY', NULL, 1, 'DEPLOYED', '{"message":null,"counts":{"matched":2,"deployed":2,"inProgress":0,"failed":0,"waiting":0,"skipped":0,"conflicts":0,"cleaningUp":0,"failedCleanups":0},"failures":[],"skipped":[],"conflicts":[]}', '2026-12-25 15:48:56.836832+00', '2026-12-25 15:48:57.838191+00', '2026-12-25 15:48:57.753142+00');
INSERT INTO public.rollout_member VALUES (10, 1);
INSERT INTO public.rollout_member VALUES (11, 1);
INSERT INTO public.rollout_revision VALUES (1, 1, '\x485069a701a70d735b7fbaafb12ad423fd4880e28868ed84cac293970835c26b70110cbb6ff4e7182bd765a4a0b9f59c02f780ba724e9291f05f7a12ccf6b70f798ff9093d7e2e75302da6482ba8996e9b5b443116c024188c95843a6e2286f616d1399e419cc45f43fca7f770639024bc4dc750cfcd173e73160d688a71b330fc894eea0701311b2f00493fdb00fb00b06e2bcd9dddaae4377bf4b40e33f4ef8dcf7cba3cda565aaf26cbf9a942dcbc08776146bb42b6cc7a42b4a20caad8599e1507823efbd88f5e11fb5f549993c70042761c6b7473fd277f4a9687e76c53a505e64ac7d8a44dadc4f000af2baecde007d9a0a43f1c0fc7cc65ce5ea3415da1c58a3686395d2d7fc4c1bcd2b338ff2cbcad922cad17deaeea3726b4e4862c19e40e34e7f3e83264a915eb6dd373212fe65850adc8fded4a27c3abebc8395be382', 1, 'request', false, true, '2026-12-25 15:48:56.401005+00', '2026-12-25 15:48:56.588593+00');
INSERT INTO public.rollout_revision VALUES (1, 2, '\x485069a701a70d7312b532e0a0db0951bf966629929e946cfd4bc7ec10fcb4cae4bb2a1f00bce273ae12077930849d1e8ba427433b6d1899ded96978c90ced6c5cb5eb42175568fbbc336cb62d68a0d576207163b2e399facbab15972897723440b0d57d62cb4e1b8b751d11f71c6f4b84b8efdf7b5b9ae04010f33bb5862454c41afa59d7c2a44f9b09054b004465e0f90da2721d2979612914b3ee2726360b88a7ae4791b0260ae8d2c1fd1a3147b9aab8ccf5d993d61369b7994492db35ac0a3769c35eeb9761b48fb876d5bcfa7f0d1c905b1b30a3d8e4e3211f821d2a372f1b215963ad4ee0cb95f1f8db26c4dd1da8198f4d868faf969926eb59494b27984d0a45e7875caf01731fa91fe7d6443c9f5f767e8006454aaa02ea07923b69d8e8a4c1131d6adab1cea0184c513ebb2c8a8ff171680d62c2cc153263f656efd2e3', 2, 'change of ConfigMap default/web', false, true, '2026-12-25 15:48:56.617514+00', '2026-12-25 15:48:56.836832+00');
INSERT INTO public.run VALUES (1, 1, 1, false, 1, 'request', 'muster-459f9afd', '2026-12-25 15:48:53.658493+00', '2026-12-25 15:48:54.619019+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (2, 2, 1, false, 1, 'request', 'muster-459f9afd', '2026-12-25 15:48:54.719594+00', '2026-12-25 15:48:55.10029+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (3, 3, 1, false, 1, 'request', 'muster-459f9afd', '2026-12-25 15:48:55.14167+00', '2026-12-25 15:48:55.168679+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (4, 4, 1, false, 1, 'request', 'muster-459f9afd', '2026-12-25 15:48:55.198306+00', '2026-12-25 15:48:55.205935+00', 'failed', false, 'no disk', NULL);
INSERT INTO public.run VALUES (5, 5, 1, false, 1, 'request', 'muster-459f9afd', '2026-12-25 15:48:55.230622+00', '2026-12-25 15:48:55.236723+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (5, 6, 2, true, 1, 'request', 'muster-459f9afd', '2026-12-25 15:48:55.268478+00', '2026-12-25 15:48:55.283561+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (7, 7, 1, false, 1, 'request', 'muster-459f9afd', '2026-12-25 15:48:55.312222+00', '2026-12-25 15:48:55.320657+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (10, 8, 1, false, 1, 'request', 'muster-459f9afd', '2026-12-25 15:48:56.483708+00', '2026-12-25 15:48:56.488785+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (11, 9, 1, false, 1, 'request', 'muster-459f9afd', '2026-12-25 15:48:56.557229+00', '2026-12-25 15:48:56.561789+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (10, 10, 2, false, 1, 'request', 'muster-459f9afd', '2026-12-25 15:48:56.754173+00', '2026-12-25 15:48:56.759523+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (11, 11, 2, false, 1, 'request', 'muster-459f9afd', '2026-12-25 15:48:56.802615+00', '2026-12-25 15:48:56.806179+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run_log VALUES (1, 1, 0, '\x437265617465642072616e646f6d5f7065742e7065740a');
INSERT INTO public.run_log VALUES (2, 2, 0, '\x6372656174656420436f6e6669674d61702064656661756c742f73657474696e67730a');
INSERT INTO public.run_log VALUES (3, 3, 0, '\x68656c6c6f202a2a2a0a');
INSERT INTO public.snapshot VALUES (1, 'ConfigMap', 'default', 'web', '\x485069a701a70d733f52b8f6cc8e5ecdb040d479dc8dd97bf6a44ba8f70ac95b32db7344a87f6a4822d5a5e2e39146c18e3a7504fd');
INSERT INTO public.snapshot VALUES (2, 'ConfigMap', 'default', 'web', '\x485069a701a70d73f8d0a8176de0889959474b5a12f196a055cb0c0d58d17668b6ae32599eeefe32f3a14ef1e035aaea44debe261b23');
SELECT pg_catalog.setval('public.deployment_id_seq', 14, true);
SELECT pg_catalog.setval('public.git_head_id_seq', 1, true);
SELECT pg_catalog.setval('public.queue_position', 29, true);
SELECT pg_catalog.setval('public.rollout_id_seq', 1, true);
SELECT pg_catalog.setval('public.run_token', 12, true);
SELECT pg_catalog.setval('public.snapshot_id', 2, true);
ALTER TABLE ONLY public.change
    ADD CONSTRAINT change_pkey PRIMARY KEY (name, namespace, kind);
ALTER TABLE ONLY public.cluster
    ADD CONSTRAINT cluster_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.dependency
    ADD CONSTRAINT dependency_pkey PRIMARY KEY (dependant, applicant, feature);
ALTER TABLE ONLY public.deployment
    ADD CONSTRAINT deployment_key UNIQUE (cluster_name, cluster_namespace, feature, cluster_type, applicant);
ALTER TABLE ONLY public.deployment
    ADD CONSTRAINT deployment_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY public.git_head
    ADD CONSTRAINT git_head_namespace_name_key UNIQUE (namespace, name);
ALTER TABLE ONLY public.git_head
    ADD CONSTRAINT git_head_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.lane
    ADD CONSTRAINT lane_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.lease
    ADD CONSTRAINT lease_pkey PRIMARY KEY (watcher, kind, namespace, name);
ALTER TABLE ONLY public.object
    ADD CONSTRAINT object_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.output
    ADD CONSTRAINT output_pkey PRIMARY KEY (deployment_id);
ALTER TABLE ONLY public.pruning
    ADD CONSTRAINT pruning_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.replica
    ADD CONSTRAINT replica_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.resource
    ADD CONSTRAINT resource_pkey PRIMARY KEY (holder, scope, name);
ALTER TABLE ONLY public.revision
    ADD CONSTRAINT revision_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.rollout_member
    ADD CONSTRAINT rollout_member_pkey PRIMARY KEY (deployment_id);
ALTER TABLE ONLY public.rollout
    ADD CONSTRAINT rollout_namespace_name_key UNIQUE (namespace, name);
ALTER TABLE ONLY public.rollout
    ADD CONSTRAINT rollout_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.rollout_revision
    ADD CONSTRAINT rollout_revision_pkey PRIMARY KEY (rollout_id, revision);
ALTER TABLE ONLY public.run_log
    ADD CONSTRAINT run_log_pkey PRIMARY KEY (deployment_id, run, start);
ALTER TABLE ONLY public.run
    ADD CONSTRAINT run_pkey PRIMARY KEY (deployment_id, run);
ALTER TABLE ONLY public.snapshot
    ADD CONSTRAINT snapshot_pkey PRIMARY KEY (id, kind, namespace, name);
CREATE INDEX change_by_kind ON public.change USING btree (kind, revision);
CREATE INDEX cluster_by_label ON public.cluster USING gin (labels) WITH (fastupdate=off);
CREATE INDEX dependency_needed ON public.dependency USING btree (lane, feature);
CREATE INDEX deployment_by_applicant ON public.deployment USING btree (applicant, id) WHERE ((applicant <> ''::text) AND (provisioner IS NOT NULL));
CREATE INDEX deployment_by_feature ON public.deployment USING btree (feature, id) WHERE (provisioner IS NOT NULL);
CREATE INDEX deployment_by_namespace ON public.deployment USING btree (cluster_namespace, id) WHERE ((cluster_namespace <> 'default'::text) AND (provisioner IS NOT NULL));
CREATE INDEX deployment_by_provisioner ON public.deployment USING btree (provisioner, id);
CREATE INDEX deployment_by_snapshot ON public.deployment USING btree (snapshot_id) WHERE (snapshot_id > 0);
CREATE INDEX deployment_by_type ON public.deployment USING btree (cluster_type, id) WHERE ((cluster_type <> 'standalone'::text) AND (provisioner IS NOT NULL));
CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);
CREATE INDEX git_head_by_due ON public.git_head USING btree (due_at);
CREATE INDEX lease_by_expiry ON public.lease USING btree (renewed, expires_at);
CREATE INDEX lease_by_revision ON public.lease USING btree (revision);
CREATE INDEX object_by_kind ON public.object USING btree (kind, id);
CREATE INDEX object_by_namespace ON public.object USING btree (namespace, id);
CREATE INDEX queue_due ON public.queue USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX queue_ended ON public.queue USING btree (status, id) WHERE (status = ANY (ARRAY['failed'::text, 'removed'::text, 'forgotten'::text]));
CREATE INDEX queue_held ON public.queue USING btree (lane) WHERE (hold IS NOT NULL);
CREATE INDEX queue_ready ON public.queue USING btree (lane, "position") WHERE (dirty AND (replica IS NULL) AND (due_at IS NULL) AND (hold IS NULL));
CREATE INDEX queue_retrying ON public.queue USING btree (id) WHERE (dirty AND (due_at IS NOT NULL));
CREATE INDEX queue_running ON public.queue USING btree (lane) WITH (deduplicate_items=off) WHERE (replica IS NOT NULL);
CREATE INDEX queue_taken ON public.queue USING btree (id) WHERE result_taken;
CREATE INDEX resource_holders ON public.resource USING btree (name, scope);
CREATE INDEX rollout_members ON public.rollout_member USING btree (rollout_id);
ALTER TABLE ONLY public.rollout_cleanup
    ADD CONSTRAINT rollout_cleanup_rollout_id_fkey FOREIGN KEY (rollout_id) REFERENCES public.rollout(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.rollout_revision
    ADD CONSTRAINT rollout_revision_rollout_id_fkey FOREIGN KEY (rollout_id) REFERENCES public.rollout(id) ON DELETE CASCADE;
