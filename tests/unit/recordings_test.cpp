#include "support.hpp"

namespace throng::test {
namespace {

Recording unstated() {
  Recording recording;
  recording.file.path = "a.txt";
  return recording;
}

TEST(Recordings, TheHeaderGivesColumnsAndUnits) {
  // Person 1 walks from (1, 2) to (1.5, 4) in the first two seconds. Person 2 is seen at the last of them.
  for (const char* text :
       {"# framerate: 25 fps\n# id frame x/m y/m z/m\n1 10 1 2 1.8\n1 60 1.5 4 1.8\n2 60 0 0 1.7\n",
        "# framerate: 25000/1000\n# frame id x/m y/m\n0 1 1 2\n50 1 1.5 4\n50 2 0 0\n",
        "# height in cm\n# fps = 25\n# ID  Frame  Y [mm]  X [mm]\n1 0 2000 1000\n1 50 4000 1500\n2 50 0 0\n",
        "# framerate: 25\n# id time/s x/m y/m\n1 0 1 2\n1 2 1.5 4\n2 2 0 0\n",
        "# 25 fps; heights in cm\n# positions in metres\n1 0 1,0 2,0 1,8\n1 50 1,5 4,0 1,8\n2 50 0 0 1,7",
        "#framerate: 25.00\n#X,Y,Z: the agents coordinates (in "
        "metres)\n\n#ID\tFR\tX\tY\tZ\n1\t0\t1\t2\t0\n1\t50\t1.5\t4\t0\n2\t50\t0\t0\t0\n",
        "\xEF\xBB\xBFRun 7;;;\r\n\r\nTime (ms);Person ID;x (cm);y "
        "（cm）\r\n500;1;100;200\r\n;;;\r\n2500;1;150,0;400\r\n2500;2;0;0\r\n",
        "t_s,track_id,note,x_m,y_m\n0,a,\"slow, then "
        "quick\",1,2\n2,a,,1.5,4\nt_s,track_id,note,x_m,y_m\n2,b,,0,0\n",
        "id\tname\ttime\tx in m\ty in m\n1\tAda L\t0\t1\t2\n1\t\t2\t1.5\t4\n2\tBo\t2\t0\t0\n",
        "\"t\",\"id\",\"name\",\"x\",\"y\"\n\"s\",\"\",\"\",\"m\",\"m\"\n0,1,\"a\",1,2\n2,1,\"a\",1.5,4\n2,2,"
        "\"b\",0,0\n",
        "$VISION\n* Pedestrian "
        "Record\n$PEDESTRIAN:NO;SIMSEC;COORDCENTX;COORDCENTY\n1;4.0;1;2\n1;6.0;1.5;4\n2;6.0;0;0\n",
        "pedestrianId simTime endTime-PID1 startX-PID1 startY-PID1 endX-PID1 endY-PID1 targetId-PID2\n"
        "1 0.4 1.4 1 2 1.25 3 7\n1 1.4 2.4 1.25 3 1.5 4 7\n2 2.4 2.9 0 0 0 0.5 7\n"}) {
    SCOPED_TRACE(text);
    const Tracks tracks = read_tracks(text, "a.txt");
    const Playback playback(unstated(), tracks);
    ASSERT_EQ(playback.people(), 2);
    EXPECT_NEAR(playback.span_of(0).second, 2, 1e-12);
    EXPECT_NEAR(playback.span_of(1).first, 2, 1e-12);
    EXPECT_LT(glm::distance(playback.position_of(0, 1.5), glm::dvec2(1.375, 3.5)), 1e-12);
  }
}

TEST(Recordings, TheScenarioGivesWhatTheFileDoesNot) {
  const Tracks tracks = read_tracks("# height in cm\nPersID Bild a b\n1 0 0 0\n1 20 3000 0\n", "a.txt");
  Recording recording = unstated();
  EXPECT_THROW(Playback(recording, tracks), std::invalid_argument);
  recording.fps = 10;
  EXPECT_THROW(Playback(recording, tracks), std::invalid_argument);
  recording.unit = LengthUnit::mm;
  EXPECT_DOUBLE_EQ(Playback(recording, tracks).position_of(0, 1).x, 1.5);
}

TEST(Recordings, NoRowIsDroppedOrGuessedAt) {
  for (const auto& [text, cause] :
       {std::pair{"# id frame x/m y/m\n1 0 ? ?\n1 1 0 0\n", "line 2"},
        {"1 0 0 0\n1 1 NaN NaN\n1 2 0 0\n", "line 2"},
        {"id,t,x,y\n1,0,0,0\nTotal,5,6,7\n", "line 3: ids must be"},
        {"id,t,x,y\n1,0,0,0\n#N/A,5,6,7\n", "line 3: ids must be"},
        {"# framerate: 25\nid Zeit x y\n1 0.04 0 0\n", "frame 0.04 is no whole number"},
        {"1 0 0 0\n1 0 1 1\n", "in frame 0 twice"},
        {"1 0 0 0 1.8\n1 1 0 0", "cut short"},
        {"who frame y x\n1 0 0 0\n", "no column is named id"},
        {"# when id x y\n0 1 0 0\n", "no column is named frame or time"},
        {"id,timestamp,x/m,y/m\n1,1700000000000,0,0\n", "a unit"},
        {"id,t,x/m,y/m\n1,0,0,5,2,5\n", "decimal commas"},
        {"# id frame x/m y/cm\n1 0 0 0\n", "x is in m, but y in cm"},
        {"# id frame x/m y/m\n1 0 0 0\n# id frame x/cm y/cm\n2 0 0 0\n",
         "line 3: names other columns or units"}}) {
    EXPECT_THAT(refusal([text = text] { return read_tracks(text, "a.txt"); }), HasSubstr(cause)) << text;
  }
}

}  // namespace
}  // namespace throng::test
