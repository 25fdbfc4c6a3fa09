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
INSERT INTO public.change VALUES ('cluster/values', 'default', 'default:::dev:::standalone', 1, '2026-12-25 15:17:06.286637+00');
INSERT INTO public.change VALUES ('cluster/fleet', 'default', 'default:::dev:::standalone', 1, '2026-12-25 15:17:06.286637+00');
INSERT INTO public.change VALUES ('cluster/providers', 'default', 'default:::dev:::standalone', 2, '2026-12-25 15:17:10.318315+00');
INSERT INTO public.change VALUES ('cluster/fleet', 'default', 'default:::edge:::standalone', 3, '2026-12-25 15:17:10.371697+00');
INSERT INTO public.change VALUES ('cluster/values', 'default', 'default:::eu:::standalone', 4, '2026-12-25 15:17:10.400901+00');
INSERT INTO public.change VALUES ('cluster/fleet', 'default', 'default:::eu:::standalone', 4, '2026-12-25 15:17:10.400901+00');
INSERT INTO public.change VALUES ('cluster/values', 'default', 'default:::us:::standalone', 5, '2026-12-25 15:17:10.42724+00');
INSERT INTO public.change VALUES ('cluster/fleet', 'default', 'default:::us:::standalone', 5, '2026-12-25 15:17:10.42724+00');
INSERT INTO public.change VALUES ('Secret', 'default', 'db', 6, '2026-12-25 15:17:10.461526+00');
INSERT INTO public.change VALUES ('GitRepository', 'default', 'fleet', 9, '2026-12-25 15:17:10.551929+00');
INSERT INTO public.change VALUES ('Output', 'default:::dev:::standalone:::', 'name', 10, '2026-12-25 15:17:11.755318+00');
INSERT INTO public.change VALUES ('Output', 'default:::dev:::standalone:::', 'settings', 11, '2026-12-25 15:17:12.285687+00');
INSERT INTO public.change VALUES ('ConfigMap', 'default', 'web', 17, '2026-12-25 15:17:13.880643+00');
INSERT INTO public.cluster VALUES ('default:::dev:::standalone', 'default', '{}', '{"region":"eu"}', '\x485069a701a70d73c9ce9603eccccf07d56bd2dccf77328206f5c3ae83a947a7e2ec43a6a5f0e4470c518c60756536927019795790f3eecddd2e0c7da319fc07d76a8dd3e9796effea7134f8ef8ec354aee3b284a2309bb821d5e44f270f66b6bb0be1dc632aad7a74ca010c11dc0a156c242097c543c04081819b4da2e882df99d91e494c9284cf0bb5ce9894f29a94dc479ad1a02fb5d8ccb837299e40cf239353404bef8e317d5341306eb17bd395ddd04ec021a360cf09769b80565fe68a8949cab0187c6ed51f3ceadf42a49c65fb495986cf91ec924dc66fd2f06612e5bb001705debd821ff4d379d80076a697100cf6a7ce26e079edc6ff88059340df5404b85d3d39c1e469b8f3525783b6501cf078b18a6970a45e681ca5bbade764f3154ce27aa0dda2bccf4c82925380ea6e8c54e372661c4a5e527fa7888378060799b162b6e90d7c41e19675745e22089475a01fa35bfc4a1deae737a5c2fad0bc4d27a5f5f0889c2ee301fcdade69b8746ed6b18c849f0c92fa48c7b2a07ba9aff20c9a3868be77c73db695f06074f0682453fd29047e48abf7d5acaf4dd4ac4826f2c21723362ffde8b60a7e52deda5685825449f4dd9a008f885f0bbfba2a3cd40d46c4b0cc403da63c3e742d8e1c5fc3683106eb11fc1095ec7281a5c28e57231397110fe5f8aadf8064691965460d3eb65832c2e6d0b02a07800d013d25a8e7162e9f3ac4e4812425122804df6192d9484bfa557e6b3eceac58255b8cac38ec4ace0cb36a5e961d4e368a52f59585dfd905ad598cdfa5dde451998f33c29fd02bb7af0df89bbb63e4edb7b52fe56d74bdd0bfc5b7e8478a67b3c53a605ec861cf48eba820c25198333514d5796637d868245411e900b0e562645241656217992290550d0441eed44a1b8c7700fb96da1a9828d227058a4775f7b0735e61c9e6766b4dfd5f1ff35dd45a5c99f24ac44445294d02c2b680afaec55d0d7a00462ff29d5311ce1605ceb7e1adf656357d88fdd3728d8c5327d4060f509173473f8ba3252bf4059c82e3ea8a9e03e2c72c9bda09d3a267a32c0ce5f3161b7285749020f35b7aad6d5e7c00ab54ef247f5d28fa531caa99bdc8ed3abc477fda5e80ae38b3af0dfa2fb2947f24e9d70fd4408a33994631a43cbae675d6541eb029216b7782cfb95b5a9900f3b415a15f2813c0efddc1fac391c38a6e89fda97e7aae23c219325d499db94ad7655224983ca4b60d7f40e908f4398bbc25ce0c28a69342b06444519df5d3317e44203780914162a5a0c8e5fb884fba46d5854b18c91cc2ada2463dabf44585a77c6df2c66e7131ce8e4dbcca4ec2b8d04e0286f5b17305ca45585c80bea1f1a981a311f29192b837329138c5fb7fc30199779f5c36c4c393147f83e09adf2ffa2378aee1bb828427a5a0fcb8b57a8671e584ccccfc8f304d75950b4cd26527aae70d3b461a989301cfea242084a5494941da305c670ac3dd6c30dd4b1c77b71d903c7e56057fc1051f46164d4e3e3dd961ee0cbbe96beddfb26f8d96620fee808ce0d39519a78c96a553dd267c85bec5afdd2d6cf4066cb64efa952a25e0395ce959b409e7002f372ba352f36551e1a737b07c7ad331e5e38eddc02248e55083fc34e3ca8079a7584a8a230456db26a8f7b861033d6f26b7e106ebb2c491bc6ad2e8649eddc3f5ee87501142043c6e4ca911d178e4bb95c6962a156d2f33bee9cd3473d66e0991df4498cf0bcdc82d92d85063d1c191bb1d2fc2e723b50f18de15fe2a37efa63bc8588af8a99c9be824e309f0824eea006d');
INSERT INTO public.cluster VALUES ('default:::edge:::standalone', 'default', '{}', '{}', '\x485069a701a70d730ef8329be73100de5097154167d4e73d8b51f4f162f93e058c125c38d150');
INSERT INTO public.cluster VALUES ('default:::eu:::standalone', 'default', '{"env": "prod"}', '{}', '\x485069a701a70d730e6b548aeb7728c81f86462c778996df74031e923b4198086188af2130e5');
INSERT INTO public.cluster VALUES ('default:::us:::standalone', 'default', '{"env": "prod"}', '{}', '\x485069a701a70d730f6450c055872a7843611293ea0f65532a233e58a1e2494629a3fb1b55a8');
INSERT INTO public.dependency VALUES (9, 'app', 'default:::edge:::standalone', '', 'base');
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'dev', 'standalone', '', 'name', 1, 'tofu-resources', '\x485069a701a70d73446821768696cf758c35b4fa83a074c377d6b8905df2ef3f964221912307db7cdb1732128d16ccea379bb9914e5da786cbe95444da08f506717d919372c746c1689a1a47f0361b557a213fedab46bd283ad6bd2bbc3aadfe9830fc051349e90c4316c19ffd8a045c47b55506cab4b8ac1bab08f0b9685276a31a238558226771981998d162ae782353819e8bf7537d9ad25f50d63871f45674a37be8e8d74c1adfc11a5a47e7bce89bdaaf463047f855e841222716beb604dd2d280eff98e823ab0c1efcc146aa6198', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (2, 'default', 'dev', 'standalone', '', 'settings', 1, 'manifests', '\x485069a701a70d73e7b677347cd25e4f76a2982c46ea9f3f914d582dffb72f68c650ec8d8c52d1921fef95e8f1c78c95a4fa9089360c45587e85a007a644083ea8b05fdcd6c5c7533e26d92e16b3ccf8161683e6cf45ab4aedcaef791be2d6be72f4fe214c31dc3fc93e47fa5b3752b7dc55717c97bca30b2c7f0c5d55cdc213bac80830c59c1b93a1fa20d78efaecb148e88c12c9a48dc643f180663f22f68b26d69b56f844b5b9565a59d4a9a9e3426dec6dcb8903ce996f0b70586032013c39207c646a5e4aa1cf3071f45ffaf9cc6059fe8bd7b8526f7920e5c683', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (3, 'default', 'dev', 'standalone', '', 'greeter', 1, 'local-exec', '\x485069a701a70d731f50620e90d9cbc44a9fa43e6a97708b5aab1f63b1a6c376546362dd0e0c1e167eeefa14f5bb9710390d6d8f1dd82a126f9ce30a4957bcc25e73617f5330a4346d84a7d310c6f21bbce7f3419d5f5240f6d1b137df98c2d3f2b0689f35738d1c8123db119d4dc397543df9accf521152abd5e4d3523d670749704e5a26b3e93587a299e3d88e003416836b5f5ff7b056dc5d18d7511fd55f90d35bd0a6f7cb6c601cef29798a978f887286efe72895f3f3a66842dedc1ec82c5aac0c6495fb846558b52975cca7b9886219dcfeadbb4121f573983ff89b25bcd41d7ede3686449d812a3b4f039dfc7d6eab', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (4, 'default', 'dev', 'standalone', '', 'broken', 1, 'noop', '\x485069a701a70d7389720b33acbdd65e1bceed6fc3195bd24c07524a618d3cd2cc279a87d29673c166c49e288bd4fa8a2271213eb38436be80c916d05aa261d3b084e4e4928a26d7e9216052e2231b38c4c13d9f6840f4041f724add4ee189bd107bdf3d3756a0811eba227dcc15c3400c1281c0fef7ca343725666816ea5ed576c058356a', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (5, 'default', 'dev', 'standalone', '', 'gone', 2, 'noop', '\x485069a701a70d73de92912a41e16d888c31120fcd9d379bb016c2c3c269396bd8e2c2edfc87e266a1cd6b0488306af27e882bcba46a387a4fbe5f62a966c7a8832687fbdcb81c2618ed1dcd32e29362b7387cb2b844d71a32b76b1bd0aacb4b08778e14d6319274ddeeee8f9a9e9b1fa098f4a208', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (7, 'shop', 'till', 'Capi', 'ci', 'held', 1, 'noop', '\x485069a701a70d73f2333bc514ce79b40e138292ee43c348dec4489548a1836bd551cddeccdfdb8f0e588f674fc125ab387d9e88c07ac7a13698f5e78d7ebca986e0a2cfecd168bef179f8360fc9185f16a2c33e12bf2cf70c60885a32493cead11abd3cab903134d3fc82fe515886c223d023a310b1ff1a5a7e2e062fd5ac8d9ee8a57b889ef70649b5f7cd7252', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (8, 'default', 'edge', 'standalone', '', 'base', 1, 'noop', '\x485069a701a70d7362c9c53bdd37540d50cfcbd0a5d24a863f220b782f215724a4d7b4cb5e8355930b66c388a9e2ce6c8c63fdd459a19bdacfcd022af57efdfe82d0eb3ebaa3cf2461cc6dc32beae7a3d49c933b463e8b4e33ee906df11e95260a0b145ca4607f2a053696e83f0efbb4221563bd1b', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (9, 'default', 'edge', 'standalone', '', 'app', 1, 'noop', '\x485069a701a70d7327d83cf94d979b731786d003784e9bcd086f888c786655f0f61802ca73065dff20e31bd1f56916e9bc3e19db5a0f8abcafb6983ef5cd399b8f79a132f2c7ab081e8ae5efafb75b889306a3bf8779800050c2c45859af3fbb443393f9e4bba42aa4597d39fdfe4dc4b49db7b425853ccfb1eb5252fe7a6e6492031bd2ab7331955a4793760fe4332942ba22ec5d20', 0);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (10, 'default', 'eu', 'standalone', '', 'web', 2, 'noop', '\x485069a701a70d738a3fafb5ae296e8f59f5dbe932788680cabce54d8ba60d23b8706cb25a6db563990d0d1ecedda67693037609095ca080a458e712be19b11f710855edaf7680bb4b907e0b75899341e94649b782d0eafedc4aa0e62a66ac08f0b27c70025c5560b00241bbdd46f6ad699c235442b2c914f3c86f9218e29faaada0d81e1da06e312f23932f3bf255945cfd113aabc7eeccaa95ac18978413938561e8daff57dc455e1f', 2);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (11, 'default', 'us', 'standalone', '', 'web', 2, 'noop', '\x485069a701a70d733bd64963cfdcd7f03d458686fae925ac473a768c6d685ca2b158c58cb00002c3cf26c9899f04d6a9c2dba73ef2eb6483917d07dc272ac41dcf519e4f0606581e62bb2adc25239d0519118cedf0c1b41781b3000a370890f34eeeb8233e0a6537bcb2e6969f8a22e95cdb59d649224fe06996e833473448242e40b70aeaf28d4bcc9e153dba47cd06ef88a24fc42a1fba494e43e8ba044f63690d9ef1c142b0b1b5ae', 2);
INSERT INTO public.deployment OVERRIDING SYSTEM VALUE VALUES (14, 'default', 'dev', 'standalone', '', 'slow', 1, 'noop', '\x485069a701a70d73ca75eb351b22ce0dbe7d241e201a093b219615e49098d0616a1ff4ba529e3560c28a3a9ef6d5ecdf7552eed5238e2727ee36afbfee9bc20b2f6f55045056a6bbed2b0b12ab9b0a6f93816cfa54b66ec361f9daa1c3dd1cdb5fa43769281ca7679220bcd6a66a616c236da16a0784758aaf2e3411d52e842f19', 0);
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'queue', 'SQL', 'V1__queue.sql', -1008882540, 'muster', '2026-12-25 15:17:01.753234', 72, true);
INSERT INTO public.flyway_schema_history VALUES (2, '2', 'catalog', 'SQL', 'V2__catalog.sql', -1538171964, 'muster', '2026-12-25 15:17:01.865729', 43, true);
INSERT INTO public.flyway_schema_history VALUES (3, '3', 'tracking', 'SQL', 'V3__tracking.sql', -2111706405, 'muster', '2026-12-25 15:17:01.923678', 26, true);
INSERT INTO public.flyway_schema_history VALUES (4, '4', 'rollouts', 'SQL', 'V4__rollouts.sql', 1103814482, 'muster', '2026-12-25 15:17:01.963049', 23, true);
INSERT INTO public.git_head OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'fleet', '00:01:00', '2026-12-25 15:18:10.551929+00', 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.lane VALUES ('default:::dev:::standalone', 4, false, NULL, 0, NULL, NULL);
INSERT INTO public.lane VALUES ('default:::edge:::standalone', NULL, true, NULL, 0, NULL, NULL);
INSERT INTO public.lease VALUES (2, 'cluster/values', 'default', 'default:::dev:::standalone', 11, '2026-12-26 21:17:12.285687+00', true);
INSERT INTO public.lease VALUES (3, 'Secret', 'default', 'db', 12, '2026-12-26 21:17:12.382648+00', true);
INSERT INTO public.lease VALUES (4, 'cluster/providers', 'default', 'default:::dev:::standalone', 13, '2026-12-26 21:17:12.430364+00', true);
INSERT INTO public.lease VALUES (7, 'Image', '*', '*', 14, '2026-12-26 21:17:12.544977+00', true);
INSERT INTO public.lease VALUES (-1, 'cluster/fleet', 'default', '*', 18, '2026-12-26 21:17:13.902487+00', true);
INSERT INTO public.lease VALUES (-1, 'ConfigMap', 'default', 'web', 18, '2026-12-26 21:17:13.902487+00', true);
INSERT INTO public.object VALUES ('Secret/default/db', 'Secret', 'default', 'db', 1, '{}', '\x485069a701a70d73e0ca030da565e0165a395145d5a8a84be15f33009c87598b47b26a97dfad5589c1e8dfa88151829d4908dfdd27a07648cb032bcf2f17');
INSERT INTO public.object VALUES ('GitRepository/default/fleet', 'GitRepository', 'default', 'fleet', 1, '{}', '\x485069a701a70d73a39d284072cf5ffd9d8bbae8bb5cfeef9c58733400b5d8023b4aa927953dfcf78c4bb5cb3d90cac2615f8605ac7e3db408595649a90ee85f0a100ad0af3ddac5c7923d57a11945db');
INSERT INTO public.object VALUES ('ConfigMap/default/web', 'ConfigMap', 'default', 'web', 2, '{"team": "web"}', '\x485069a701a70d73e41450ed8317c55f78f4b6a5f0656b63b86436ec7c9548b634b3218297f7d9e791cf184b1f0ecb97cafc286b4510');
INSERT INTO public.output VALUES (1, '\x485069a701a70d73f4e1301bdf1cbb3c534901f67171ba4c35aa39155ca9588dc96d1dd8d8d27391b2fb68873698b71ae5a004e258117d0ec1b83a8e7d6ae406dbff4c48638902def569c79e9ab7c4aaaa');
INSERT INTO public.output VALUES (2, '\x485069a701a70d73eb5dfa2ca5954f444ede17a017bc310ce4c5d5fd9884c9946603844f19c0280bbc2f39f1cbfed4f18cecfa8433af788733cb5bb71d5c5cfe17de4dbd32ea3a');
INSERT INTO public.pruning VALUES (true, '2026-12-25 15:17:01.783388+00');
INSERT INTO public.queue VALUES (1, 'default:::dev:::standalone', 'tofu-resources', 1, false, 'deployed', false, 1, '2026-12-25 15:17:11.755318+00', 'request', NULL, '3f88d57e-f0f9-48c6-a515-a3039b501dad', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"pet":"welcomed-lion"}', '2026-12-25 15:17:10.631421+00', '2026-12-25 15:17:11.755318+00', false);
INSERT INTO public.queue VALUES (2, 'default:::dev:::standalone', 'manifests', 1, false, 'deployed', false, 3, '2026-12-25 15:17:12.285687+00', 'request', NULL, 'ea6d558a-b7b5-4836-88fb-05081a8152b5', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"objects":1}', '2026-12-25 15:17:11.881537+00', '2026-12-25 15:17:12.285687+00', false);
INSERT INTO public.queue VALUES (3, 'default:::dev:::standalone', 'local-exec', 1, false, 'deployed', false, 5, '2026-12-25 15:17:12.382648+00', 'request', NULL, '04eac1c4-af24-4f81-a720-3e4bbe3e85fc', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', '2026-12-25 15:17:12.345683+00', '2026-12-25 15:17:12.382648+00', false);
INSERT INTO public.queue VALUES (4, 'default:::dev:::standalone', 'noop', 1, false, 'failed', false, 7, '2026-12-25 15:17:12.430364+00', 'request', NULL, '746934b9-e7d6-49c7-842d-976e851b1abb', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'no disk', NULL, '2026-12-25 15:17:12.418646+00', '2026-12-25 15:17:12.430364+00', false);
INSERT INTO public.queue VALUES (5, 'default:::dev:::standalone', 'noop', 2, true, 'removed', false, 11, '2026-12-25 15:17:12.517334+00', 'request', NULL, '39803eec-1b4d-4ddc-b8dd-b80cdf8b46f4', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', '2026-12-25 15:17:12.508713+00', '2026-12-25 15:17:12.517334+00', false);
INSERT INTO public.queue VALUES (7, 'shop:::till:::Capi', 'noop', 1, false, 'deployed', true, 15, '2026-12-25 15:17:13.547387+00', 'resync', NULL, '84bae2f7-47ba-4331-8e9d-35bf08423e8e', 0, 0, NULL, '{"PAUSE": "The deployment is paused."}', false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', '2026-12-25 15:17:12.538037+00', '2026-12-25 15:17:12.544977+00', false);
INSERT INTO public.queue VALUES (8, 'default:::edge:::standalone', 'noop', 1, false, 'in-progress', true, 16, '2026-12-25 15:17:13.621855+00', 'request', NULL, 'd7c7833c-03cc-455c-91c9-245dc71a23bc', 0, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO public.queue VALUES (9, 'default:::edge:::standalone', 'noop', 1, false, 'in-progress', true, 18, '2026-12-25 15:17:13.640737+00', 'request', NULL, '35784cd5-206d-4762-8438-ed22438133c3', 0, 0, NULL, '{"DEPENDENCY": "It depends on ''base'', which is in progress."}', true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO public.queue VALUES (10, 'default:::eu:::standalone', 'noop', 2, false, 'deployed', false, 24, '2026-12-25 15:17:13.985036+00', 'request', NULL, 'f4d9babe-dc86-4358-add2-ebd7d57d2361', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', '2026-12-25 15:17:13.981014+00', '2026-12-25 15:17:13.985036+00', false);
INSERT INTO public.queue VALUES (11, 'default:::us:::standalone', 'noop', 2, false, 'deployed', false, 26, '2026-12-25 15:17:14.029134+00', 'request', NULL, 'bb8e2dd0-02df-40dc-bd95-4cc73ec8aaeb', 1, 0, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{}', '2026-12-25 15:17:14.024755+00', '2026-12-25 15:17:14.029134+00', false);
INSERT INTO public.queue VALUES (14, 'default:::dev:::standalone', 'noop', 1, false, 'in-progress', false, 28, '2026-12-25 15:17:14.675742+00', 'request', NULL, '0483bd47-c308-4e5b-8b70-35a848561e3d', 1, 0, NULL, NULL, false, 'muster-165584f4', 12, 1, false, 1, 'request', '2026-12-25 15:17:14.678894+00', NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO public.replica VALUES ('muster-165584f4', 256, '{file,helm,local-exec,manifests,noop,remote-exec,tofu-resources,webhook}', 5210780934875843955, '2026-12-25 15:17:05.997685+00', '2026-12-25 15:17:27.005535+00');
INSERT INTO public.resource VALUES (1, 'tofu', 'pet', '\x485069a701a70d7336cb79a655d63b075ac17866382eae59927411221436c759a7b15148150d9307cfcbd01821bffb6606cf9392ebef5ddf211a8c8eb481f8a14d585576d0e13063a78b6eb9ca6f766ff08aa87dd9fcaaa4912a4307d32d5e9fcd17c34607cb90b97eb36589d746dc656d512c1bb06573f608f9854964c9c4d58d80f26d1d849a66e54459576781acc1b1b88ec39351b26f5c47a7a3744a539060fbc278eab4058ef6f907f19b165299a5fe91d20b928fa7abebb8d092814d6dfc2b163aed8cca18c3621a2d1822f18a05f37a6210fd102669b31f52195ef8ad8242e207b06aa31955b7a5d47290eab69b1527ad3805d52efa95c05d8a7e865f94d758af96bfc089f2a3376c17709d1827268ed0bc67357adfc7d02e474f4410cb1edb14730e71a2391487cc5f19b372988fc6385e083a72481ef406b64a11a8fe674728f645d44ef4f3de57b2bbeaf2806005d444d3b66d084e67b4bc9d30f5ab383b43ddd1c4a131485b1fb9077eeb5c3e83b70182c390de5fb4b28503337e53ad3b9534fe6e');
INSERT INTO public.resource VALUES (2, 'f9e1f16c-6dd7-4b2a-bf69-84241ede9a65', '/ConfigMap/default/settings', '\x485069a701a70d73c1ac7d1bd1811de40556c955142c071cbd3dc80984d42f89d3d84b0ade7463870c02b1f76445029b741a6bae46312cd9650a3f807a17da207c38d7c6543f4ad0741f0aa885e148528ef901fdff51d19ba364645c206adfcae0dee2d01ff50ceccdb36fac2791a80bc63b1a273e7f87f7c73717f4e15171ec1cdf037c319336523d125a74944e58f500961f82d2753108e833d3135700788313fb801dc993d26bc1e0f29822168bfd7fd25cd979ad23e5462cf643b625610368a04508fe4190475dbd07b2514143e2d3f647d2ec9183a2a605bfe9783cb5c43030f21fad23124f95168c800f24f49494e07cc180cb8c4bf6bf48a8490c6b7fb3b115ce0aca829ae6e3cfc31d21f411f53c0d7326b8508f94a0c3fbb8aaa09cb5d758c464e4e9c48b0faa6aa69c1c6630270378b5a92fa4dc1769a06f58677e1d5cdd81dbb9edcf776d0075e235bc502782b7297dd994cc248874880f476f7f9f9a1a4e24b2ab16e844dd42238064d9e2374b0cfe2dd488eb3c071ada0a257e4837f62382717323575991e2f50bb8db99d1cb01401f828287151b529ed8b714a9d7fbce999da9ce0eca8dd91ce9a6e5278eac1798b2935b678004ab96d6');
INSERT INTO public.revision VALUES (true, 18);
INSERT INTO public.rollout OVERRIDING SYSTEM VALUE VALUES (1, 'default', 'web', 2, false, 'env=prod', '', 'web', 'noop', 2, NULL, false, 1, 'DEPLOY', NULL, 1, 'DEPLOYED', '{"message":null,"counts":{"matched":2,"deployed":2,"inProgress":0,"failed":0,"waiting":0,"skipped":0,"conflicts":0,"cleaningUp":0,"failedCleanups":0},"failures":[],"skipped":[],"conflicts":[]}', '2026-12-25 15:17:14.056308+00', '2026-12-25 15:17:14.750174+00', '2026-12-25 15:17:14.701486+00');
INSERT INTO public.rollout_member VALUES (10, 1);
INSERT INTO public.rollout_member VALUES (11, 1);
INSERT INTO public.rollout_revision VALUES (1, 1, '\x485069a701a70d7329dc3cbc7ea12d61fb320f8875aea67bc361c63eb41cb6c95799480027b75dc907a2df27e1278f227ea1ef07b4908e68191f46e6cbe0ca05b36dd2e86e91e169e59f56b889d9a2bdee1ad7fed8bd415da2dc72b444f28b37c4267c8dfe8054d030e3943ce4361af1516dc22924f6433e79b599c42a93e78b9622276f709f214a7e79b30707b221693719e36264491dca34dcdcae16208ba2eaa361bdae7e431d0960de8755c2653bdd469621db4091c677d3fa0a9434bf9195392c114c16242fc0774c386bc1770631415605373aef204d8ad284b7874e945247dcd7a7d5da4ecfd5959e23874dda9d7700ae0226da93a98e6890572cd4c9eba8efe339926aa7143a0105004d4a989deb704c08dab10b39529a2f905474aac4a69eebc2d43ed0aced849798444088b70b3440ac1863421e38d123204c05977dd3', 1, 'request', false, true, '2026-12-25 15:17:13.679647+00', '2026-12-25 15:17:13.858745+00');
INSERT INTO public.rollout_revision VALUES (1, 2, '\x485069a701a70d73a335b633a17ba2ef14b67c9ae1c189c087ae74eff6ecd3c512917f83befea61bf16dd8c4d77af11fb3bd0fc760393d45148d4c550674352bc842d705168e28a05c9e6bbb8cff010d6272fbaef6720f1caf5cf968db0c8cf91c437f32b85d1c159d4006b4c34a174a97967d941c54c77726f79f9f00613724de3041b48123abdf6f7baddd4c278dbd7ab881d2247c84e6d35f3024fa3ac5e306dd083055b89c95a2f17f9e343082c10ccc30b4883e45890057da7e221bef72a7725660441cc9dce4497c3ede98fcae0178e785454191e2a48f26f3c1fe28306b9393948c427806c5d0dbce3c8fbdf4392feb9cc73f58d94a05ac7ead867e549ce049b8b7984f99398e40e2d51fb500e2c5f91f8c81d23a2f4496aeaff8ca61b7747dbe865965cf3dacf54660b0dc0eaf509371a3ed464f9719c5b553a10bbe7e40', 2, 'change of ConfigMap default/web', false, true, '2026-12-25 15:17:13.880643+00', '2026-12-25 15:17:14.056308+00');
INSERT INTO public.run VALUES (1, 1, 1, false, 1, 'request', 'muster-165584f4', '2026-12-25 15:17:10.631421+00', '2026-12-25 15:17:11.755318+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (2, 2, 1, false, 1, 'request', 'muster-165584f4', '2026-12-25 15:17:11.881537+00', '2026-12-25 15:17:12.285687+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (3, 3, 1, false, 1, 'request', 'muster-165584f4', '2026-12-25 15:17:12.345683+00', '2026-12-25 15:17:12.382648+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (4, 4, 1, false, 1, 'request', 'muster-165584f4', '2026-12-25 15:17:12.418646+00', '2026-12-25 15:17:12.430364+00', 'failed', false, 'no disk', NULL);
INSERT INTO public.run VALUES (5, 5, 1, false, 1, 'request', 'muster-165584f4', '2026-12-25 15:17:12.459851+00', '2026-12-25 15:17:12.472793+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (5, 6, 2, true, 1, 'request', 'muster-165584f4', '2026-12-25 15:17:12.508713+00', '2026-12-25 15:17:12.517334+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (7, 7, 1, false, 1, 'request', 'muster-165584f4', '2026-12-25 15:17:12.538037+00', '2026-12-25 15:17:12.544977+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (10, 8, 1, false, 1, 'request', 'muster-165584f4', '2026-12-25 15:17:13.763167+00', '2026-12-25 15:17:13.769346+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (11, 9, 1, false, 1, 'request', 'muster-165584f4', '2026-12-25 15:17:13.832094+00', '2026-12-25 15:17:13.837378+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (10, 10, 2, false, 1, 'request', 'muster-165584f4', '2026-12-25 15:17:13.981014+00', '2026-12-25 15:17:13.985036+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run VALUES (11, 11, 2, false, 1, 'request', 'muster-165584f4', '2026-12-25 15:17:14.024755+00', '2026-12-25 15:17:14.029134+00', 'succeeded', false, NULL, NULL);
INSERT INTO public.run_log VALUES (1, 1, 0, '\x437265617465642072616e646f6d5f7065742e7065740a');
INSERT INTO public.run_log VALUES (2, 2, 0, '\x6372656174656420436f6e6669674d61702064656661756c742f73657474696e67730a');
INSERT INTO public.run_log VALUES (3, 3, 0, '\x68656c6c6f202a2a2a0a');
INSERT INTO public.snapshot VALUES (1, 'ConfigMap', 'default', 'web', '\x485069a701a70d7320e34fea9cbcc69904c31431d3b96a6e09d04606e4b5fea46b198c1008dd178b6aed43b71103b4502a15a1fea9');
INSERT INTO public.snapshot VALUES (2, 'ConfigMap', 'default', 'web', '\x485069a701a70d737f3da00ae2ce8272e836368bdf565ef0a2a79de7b1747a6ed5872f5131482b443528997c781e9493709cfecf2be0');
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
CREATE INDEX deployment_by_applicant ON public.deployment USING btree (applicant, id) WHERE (applicant <> ''::text);
CREATE INDEX deployment_by_feature ON public.deployment USING btree (feature, id);
CREATE INDEX deployment_by_namespace ON public.deployment USING btree (cluster_namespace, id) WHERE (cluster_namespace <> 'default'::text);
CREATE INDEX deployment_by_provisioner ON public.deployment USING btree (provisioner, id);
CREATE INDEX deployment_by_snapshot ON public.deployment USING btree (snapshot_id) WHERE (snapshot_id > 0);
CREATE INDEX deployment_by_type ON public.deployment USING btree (cluster_type, id) WHERE (cluster_type <> 'standalone'::text);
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
